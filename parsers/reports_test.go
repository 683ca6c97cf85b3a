package parsers

import (
	"reflect"
	"strings"
	"testing"
)

func TestReportsOnOneLongLine(t *testing.T) {
	for name, c := range map[string]struct {
		report string
		want   Finding
	}{
		"junit": {
			`<?xml version="1.0"?><testsuite>` + strings.Repeat(`<testcase name="ok"/><!-- <failure/> -->`, 5000) +
				`<testcase name='a > b'><failure message="1 &lt; 2"><![CDATA[` + strings.Repeat("x[y[0]]] <error/>", 20_000) +
				`]]>&#10;at org.junit.Assert.fail(Assert.java:8)&#10;at app//demo.A$B.run(A.java:7)</failure></testcase></testsuite>`,
			Finding{File: "src/demo/A.java", Line: 7, Severity: Error, Message: "test failed: a > b: 1 < 2"},
		},
		"sarif": {
			`{"runs":[{"results":[` + strings.Repeat(`{"message":{"text":"x"},"suppressions":[{"kind":"inSource"}]},`, 5000) +
				`{"ruleId":"R","message":{"text":"bad {0}","arguments":["name"]},"locations":[{"physicalLocation":` +
				`{"artifactLocation":{"uri":"demo/%41.java"},"region":{"startLine":7}}}]}],` +
				`"tool":{"driver":{"rules":[{"id":"R","defaultConfiguration":{"level":"error"}}]}}}]}`,
			Finding{File: "src/demo/A.java", Line: 7, Severity: Error, Code: "R", Message: "bad name (R)"},
		},
	} {
		for _, chunk := range []int{1, 4093, 1 << 20} {
			root := project(t, "src/demo/A.java")
			s := New(Options{Root: root, Dir: root})
			writeInChunks(t, s.Stdout(), []byte("\uFEFF"+c.report), chunk)
			if got := s.Finish(1).Findings; !reflect.DeepEqual(got, []Finding{c.want}) {
				t.Errorf("%s in chunks of %d: got %+v, want %+v", name, chunk, got, c.want)
			}
		}
	}
}
