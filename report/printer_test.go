package report

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/parsers"
)

func render(v *Verdict, color bool) string {
	var out strings.Builder
	printer := Printer{Out: &out, Color: color}
	for _, r := range v.Gates {
		printer.Gate(r)
	}
	printer.Summary(v)
	return out.String()
}

func TestPrinter(t *testing.T) {
	warnings := slices.Repeat([]parsers.Finding{{Severity: parsers.Warning, Message: "w"}}, 11)
	property := parsers.Finding{File: "a.ts", Line: 4, Message: "bad\x1b[2J", Seed: "-1", Path: "0:1", Counterexample: "[0]"}
	red := New(Run{Results: []Result{
		{Gate: "a\x1b]0;title\a", Reason: NonZeroExit, DurationMs: 5, Findings: append(warnings, property), Log: "a.log"},
		{Gate: "b", Reason: TimedOut, OutputTail: "lost\n" + strings.Repeat("\x1b[31m  x\r\n", 20)},
		{Gate: "c", Reason: EarlierFailure},
	}})
	for want, v := range map[string]*Verdict{
		"✓ a (0ms)\n✓ b (0ms), cache hit\n\nOK, all gates passed in 0ms\n": New(runOf(Passed, CacheHit)),

		"✓ a (0ms)\n- b, no command configured\n\n" +
			"OK, the gates that ran passed in 0ms, 1 gate(s) skipped (b)\n": New(runOf(Passed, NoCommand)),

		"✗ a (5ms)\n    a.ts:4 bad\n      seed -1, path 0:1, counterexample [0]\n" + strings.Repeat("    w\n", 9) +
			"    … +2 more findings\n    full log: a.log\n! b (0ms), timed out\n" + strings.Repeat("      x\n", 20) +
			"- c, earlier gate failed\n\nFAIL at gate a, [a] a.ts:4, bad (+11 more)\n": red,

		"FAIL, one\n":      Setup(errors.New("one")),
		"FAIL\none\ntwo\n": Setup(errors.New("one\ntwo")),
	} {
		if got := render(v, false); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		if got := render(v, true); got == want || plain.Text(got) != want {
			t.Errorf("in colour, got %q", got)
		}
	}
}
