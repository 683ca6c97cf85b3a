package parsers

import (
	"bytes"
	"testing"
)

// BenchmarkStream reads 100 MB of each kind of output with no parser named.
func BenchmarkStream(b *testing.B) {
	const size = 100 << 20
	var recorded []byte
	for _, dir := range caseDirs(b) {
		recorded = append(recorded, readIfPresent(b, dir, "stdout")...)
		recorded = append(recorded, readIfPresent(b, dir, "stderr")...)
	}
	root := project(b, "src/a.ts")
	for _, c := range []struct{ name, opening, block string }{
		{"log", "", numbered("2026-03-01T10:00:00Z INFO worker finished the job with id=%d in 12ms, status ok\n", 10_000)},
		{"colour", "", numbered(" \x1b[32m✓\x1b[39m src/cart.test.ts > rejects invalid item %d \x1b[2m3ms\x1b[22m\n", 10_000)},
		{"pnpm", "Scope: all\nweb test$ x\n", numbered("web test: transformed the module number %d of the bundle\n", 10_000)},
		{"errors", "", numbered("src/a.ts(%d,9): error TS2322: Type 'string' is not assignable to type 'number'.\n", 200_000)},
		{"generic", "", numbered("src/a.ts:%d:9: the name of this variable is too short for its scope\n", 200_000)},
		{"json", `[{"filePath":"src/a.ts","messages":[`, numbered(
			`{"ruleId":"no-console","severity":1,"message":"Unexpected console statement.","line":%d,"column":3,"messageId":"unexpected"},`, 200_000)},
		{"sarif", `{"runs":[{"results":[`, numbered(`{"ruleId":"F401","level":"error","message":{"text":"os imported but unused"},"locations":`+
			`[{"physicalLocation":{"artifactLocation":{"uri":"src/a.ts"},"region":{"startLine":%d,"startColumn":8}}}]},`, 200_000)},
		{"junit", `<testsuite name="all">`, numbered(`<testcase classname="src/a.ts" name="adds" time="0.01"><failure message="expected 1 to be 2" type="AssertionError">`+
			"AssertionError: expected 1 to be 2\n    at add (src/a.ts:%d:9)</failure></testcase>\n", 200_000)},
		{"recorded", "", string(recorded)},
	} {
		b.Run(c.name, func(b *testing.B) {
			output := append([]byte(c.opening), bytes.Repeat([]byte(c.block), size/len(c.block)+1)...)[:size]
			b.SetBytes(size)
			for b.Loop() {
				s := New(Options{Root: root, Dir: root})
				writeInChunks(b, s.Stdout(), output, 64<<10)
				s.Finish(1)
			}
		})
	}
}
