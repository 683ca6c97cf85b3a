package report

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hyperfixer/hyperfixer/parsers"
)

func failing(gate string, findings ...parsers.Finding) *Verdict {
	return New(Run{ProjectDir: "apps/web", Results: []Result{{Gate: gate, Reason: NonZeroExit, Findings: findings}}})
}

func TestDefuserLeavesNoCommandHoweverTheStreamIsCut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{":", "::", "#", "##[", "[", " ", "\t", "\n", "\r", "\u00a0", "\u3000", "a"}
	for range 5000 {
		var d Defuser
		var in string
		var out []byte
		for range 10 {
			word := words[random.IntN(len(words))]
			in, out = in+word, d.Append(out, []byte(word))
		}
		for line := range strings.Lines(strings.ReplaceAll(string(out), "\r", "\n")) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
				t.Fatalf("%q became %q", in, out)
			}
		}
		if strings.ReplaceAll(in, " ", "") != strings.ReplaceAll(string(out), " ", "") {
			t.Fatalf("%q lost text as %q", in, out)
		}
	}
	if got := new(Defuser).Append(nil, []byte("std::fmt #[derive]")); string(got) != "std::fmt #[derive]" {
		t.Errorf("harmless text became %q", got)
	}
}

func TestAnnotations(t *testing.T) {
	v := failing("a,b:c",
		parsers.Finding{File: "w.ts", Severity: parsers.Warning, Column: 4, Message: "careful"},
		parsers.Finding{File: "src/a,b.ts", Line: 3, Column: 2, Code: "X1", Message: "100%\n::stop-commands::x ##[error]"},
		parsers.Finding{File: "../lib/b.ts", Line: 1, Message: "beside"},
		parsers.Finding{File: "../../../c.ts", Line: 9, Message: "outside"})
	want := `::error file=apps/web/src/a%2Cb.ts,line=3,col=2,title=a%2Cb%3Ac X1::100%25%0A::stop-commands::x ## [error]
::error file=apps/lib/b.ts,line=1,title=a%2Cb%3Ac::beside
::error title=a%2Cb%3Ac::../../../c.ts:9: outside
::warning file=apps/web/w.ts,title=a%2Cb%3Ac::careful
`
	if got := string(v.Annotations()); got != want {
		t.Errorf("got\n%s", got)
	}

	var many []parsers.Finding
	for range 15 {
		many = append(many, parsers.Finding{Severity: parsers.Warning, Message: "w"}, parsers.Finding{Message: strings.Repeat("e", 9000)})
	}
	got := string(failing("g", many...).Annotations())
	if strings.Count(got, "::error ") != 10 || strings.Count(got, "::warning ") != 10 ||
		!strings.Contains(got, "10 more findings") || strings.Contains(got, strings.Repeat("e", 4097)) {
		t.Errorf("the limits are not kept:\n%.2000s", got)
	}
}

func TestMarkdownKeepsTextInItsBlockAndFits(t *testing.T) {
	const output = "`````\n</details><img src=x>"
	var run Run
	for i := range 5000 {
		run.Results = append(run.Results, Result{Gate: fmt.Sprint("<b>", i), Reason: NonZeroExit, OutputTail: strings.Repeat("é", 200) + "\n" + output})
	}
	v := New(run)
	for _, room := range []int{-5, 20, 2000, MaxSummaryBytes} {
		text, fence := string(v.Markdown(room)), ""
		if len(text) > max(room, 0) || room >= 2000 && !strings.Contains(text, "<img src=x>") {
			t.Errorf("%d bytes in a room of %d", len(text), room)
		}
		for line := range strings.Lines(text) {
			switch {
			case fence == "" && strings.HasPrefix(line, "```"):
				fence = strings.TrimSuffix(line, "text\n")
			case fence != "" && strings.HasPrefix(strings.TrimSpace(line), fence):
				fence = ""
			case fence == "" && strings.Contains(line, "<"):
				t.Fatalf("%q is outside a code block", line)
			}
		}
		if fence != "" {
			t.Error("a code block is left open")
		}
	}
}

func TestSARIFAndJUnitKeepTextAsText(t *testing.T) {
	v := failing(`<a "b">`, parsers.Finding{File: "é #1:.ts", Line: 2, Code: "X", Message: "\x1b[31m]]> & \x00\uffff[a](b)"})
	var log sarifLog
	if err := json.Unmarshal(v.SARIF(), &log); err != nil {
		t.Fatal(err)
	}
	result := log.Runs[0].Results[0]
	if uri := result.Locations[0].Physical.Artifact.URI; uri != "apps/web/%C3%A9%20%231%3A.ts" ||
		result.RuleID != `<a "b">/X` || result.Level != parsers.Error || !strings.HasSuffix(result.Message.Text, `\[a\](b)`) {
		t.Errorf("got %+v", result)
	}
	var suites junitSuites
	if err := xml.Unmarshal(v.JUnit(), &suites); err != nil {
		t.Fatal(err)
	}
	if c := suites.Suite.Cases[0]; suites.Suite.Failures != 1 || c.Name != `<a "b">` || !strings.Contains(c.Failure.Detail, "]]> &") {
		t.Errorf("got %+v", suites)
	}
}

func TestGatesNotRunFoldByFamily(t *testing.T) {
	run := runOf(Passed)
	run.Filtered = []string{"test:unit", "test:e2e"}
	for i := range 150 {
		run.Filtered = append(run.Filtered, fmt.Sprint("t:p/", i))
	}
	if got := New(run).Advice(); got != "OK, nothing to fix, 152 gate(s) not run (test:unit, test:e2e, t:* ×150)" {
		t.Errorf("got %q", got)
	}
}
