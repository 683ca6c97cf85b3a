package report

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/hyperfixer/hyperfixer/parsers"
)

// runOf names its gates a, b, c and so on.
func runOf(reasons ...Reason) Run {
	var run Run
	for i, reason := range reasons {
		run.Results = append(run.Results, Result{Gate: string(rune('a' + i)), Reason: reason})
	}
	return run
}

func changedOnly(run Run) Run {
	run.ChangedOnly = true
	return run
}

func TestExitCodeAndAdvice(t *testing.T) {
	for _, c := range []struct {
		verdict *Verdict
		want    string
	}{
		{New(runOf(Passed, CacheHit)), "0 OK, nothing to fix"},
		{New(runOf(Passed, ToolMissing, NoCommand)), "0 OK, nothing to fix, 2 gate(s) skipped (b, c)"},
		{New(Run{Results: runOf(Passed).Results, Filtered: []string{"x", "y"}}), "0 OK, nothing to fix, 2 gate(s) not run (x, y)"},
		{New(changedOnly(runOf(Passed, NoFiles))), "0 OK, nothing to fix, 1 gate(s) not run (b), changed files only"},
		{New(runOf(TimedOut, NonZeroExit, NonZeroExit)), "1 [b] failed"},
		{New(runOf(Crashed, Misconfigured)), "2 [b] misconfigured"},
		{New(runOf(DependencyFailed, CannotStart)), "3 [b] command failed to start"},
		{New(runOf(Passed, DependencyFailed)), "2 [b] a dependency did not pass"},
		{New(runOf(Passed, "")), "3 [b] ended for an unknown reason"},
		{New(Run{}), "2 [pipeline] no gates executed, the config has no enabled gate"},
		{New(Run{Filtered: []string{"x"}}), "2 [pipeline] no gates executed, --only or --max-cost held every gate back"},
		{New(runOf(NoCommand)), "2 [pipeline] no gates executed, every gate was skipped (a: no command configured)"},
		{New(changedOnly(runOf(NoFiles))), "2 [pipeline] no gates executed, nothing changed that they check; run without --changed"},
		{New(Run{Results: runOf(Passed).Results, Interrupted: true}), "3 [pipeline] interrupted before every gate had finished; run again"},
		{
			New(Run{Results: []Result{{Gate: "a", Status: Fail, Reason: Passed}}}),
			`3 [pipeline] internal error: gate "a" has the status "fail" but the reason "passed"`,
		},
		{Setup(errors.New("c:1:1: x\nc:2:1: y")), "2 [pipeline] c:1:1: x (+1 more)"},
		{Internal(errors.New("x")), "3 [pipeline] internal error: x"},
		{Unfinished(), "3 [pipeline] the last run has not finished: it is in progress or was killed"},
	} {
		if got := fmt.Sprint(c.verdict.ExitCode, " ", c.verdict.Advice()); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
		expectRoundTrip(t, c.verdict)
	}
}

func TestHintOfAGate(t *testing.T) {
	warning := parsers.Finding{File: "w.ts", Severity: parsers.Warning, Message: "unused"}
	problem := parsers.Finding{File: "a.ts", Line: 4, Column: 2, Message: "\x1b[31mwrong\x1b[0m\n  type"}
	for want, r := range map[string]Result{
		"a.ts:4, wrong type (+1 more)":          {Reason: NonZeroExit, Findings: []parsers.Finding{warning, problem}},
		"a.ts:4, wrong type (+99 more)":         {Reason: NonZeroExit, Findings: []parsers.Finding{problem}, FindingsTotal: 100},
		"w.ts, unused":                          {Reason: NonZeroExit, Findings: []parsers.Finding{warning}},
		"no place":                              {Reason: NonZeroExit, Findings: []parsers.Finding{{Message: "no place"}}},
		"panic: x; first warning: w.ts, unused": {Reason: NonZeroExit, Findings: []parsers.Finding{warning}, Summary: "panic: x"},
		"exit code 7":                           {Reason: NonZeroExit, ExitCode: new(7)},
		"unexpected output: a.go":               {Reason: UnexpectedOutput, Summary: "a.go"},
		"timed out after 5ms":                   {Reason: TimedOut, Note: "timed out after 5ms", Findings: []parsers.Finding{problem}},
	} {
		r.Gate = "g"
		if v := New(Run{Results: []Result{r}}); *v.Hint != "[g] "+want || *v.FailedGate != "g" {
			t.Errorf("got %q, want %q", *v.Hint, want)
		}
	}
}

func TestHintStaysOnePlainShortLine(t *testing.T) {
	noise := strings.Repeat("é\x1b[31m\r\n\xff", 20_000)
	findings := []parsers.Finding{{File: noise, Message: noise}, {}}
	red := New(Run{Results: []Result{{Gate: noise, Reason: NonZeroExit, Findings: findings}}})
	green := New(Run{
		Results:  []Result{{Reason: Passed}, {Gate: noise, Reason: NoCommand}},
		Filtered: []string{noise}, ChangedOnly: true,
	})
	for _, line := range []string{*red.Hint, green.Advice(), *Setup(errors.New(noise)).Hint} {
		if utf8.RuneCountInString(line) > 500 || !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) {
			t.Errorf("got %q", line)
		}
	}
	if !strings.HasSuffix(*red.Hint, "… (+1 more)") {
		t.Errorf("the count is lost: %q", *red.Hint)
	}
}

func TestResultsAreCompleted(t *testing.T) {
	run := Run{Results: []Result{{
		Reason: CacheHit, DurationMs: 9, Note: "x", FindingsTotal: 3, OutputTail: "lost" + strings.Repeat("é", 4000),
	}}}
	got := New(run).Gates[0]
	if !got.Cached || got.DurationMs != 0 || got.Note != "cache hit, x, 3 more findings not recorded" || got.OutputTail != strings.Repeat("é", 4000) {
		t.Errorf("got %+v", got)
	}
	if again := got.Completed(); again.Note != got.Note {
		t.Errorf("completed twice, the note is %q", again.Note)
	}
	if run.Results[0].DurationMs != 9 {
		t.Error("New modified its argument")
	}
}

func TestVerdictRulesHoldForAnyResults(t *testing.T) {
	reasons := []Reason{
		Passed, CacheHit, NoCommand, ToolMissing, NoFiles, NonZeroExit, UnexpectedOutput,
		Misconfigured, CannotStart, TimedOut, Crashed, EarlierFailure, DependencyFailed, Interrupted,
	}
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		drawn := make([]Reason, random.IntN(6))
		pool := 1 + random.IntN(len(reasons))
		for i := range drawn {
			drawn[i] = reasons[random.IntN(pool)]
		}
		run := runOf(drawn...)
		run.ChangedOnly, run.Interrupted = random.IntN(2) == 0, random.IntN(10) == 0
		v := New(run)

		wantCode, wantGate := expectedOutcome(run)
		gate := ""
		if v.FailedGate != nil {
			gate = *v.FailedGate
		}
		if v.ExitCode != wantCode || gate != wantGate || v.OK != (wantCode == 0) || v.OK != strings.HasPrefix(v.Advice(), "OK") {
			t.Fatalf("seed %d: want %d at %q, got %s", seed, wantCode, wantGate, v.JSON())
		}
		if err := v.check(); err != nil || len(v.Gates)+len(v.FilteredGates) != len(drawn) {
			t.Fatalf("seed %d: %v in %s", seed, err, v.JSON())
		}
	}
}

// expectedOutcome states the rules as a list in which the first match wins.
func expectedOutcome(run Run) (exitCode int, gate string) {
	if run.Interrupted {
		return 3, ""
	}
	for _, rule := range []struct {
		reasons  []Reason
		exitCode int
		blames   bool
	}{
		{[]Reason{Interrupted}, 3, false},
		{[]Reason{NonZeroExit, UnexpectedOutput}, 1, true},
		{[]Reason{Misconfigured}, 2, true},
		{[]Reason{CannotStart, TimedOut, Crashed}, 3, true},
		{[]Reason{EarlierFailure, DependencyFailed}, 2, true},
		{[]Reason{Passed, CacheHit}, 0, false},
	} {
		for _, r := range run.Results {
			if slices.Contains(rule.reasons, r.Reason) {
				if rule.blames {
					gate = r.Gate
				}
				return rule.exitCode, gate
			}
		}
	}
	return 2, ""
}

func allHits(count int) Run {
	run := Run{Fingerprint: strings.Repeat("f", 64)}
	for i := range count {
		run.Results = append(run.Results, Result{
			Gate: "test:packages/p" + strconv.Itoa(i), Reason: CacheHit, ExitCode: new(0), Key: strings.Repeat("a", 64),
		})
	}
	return run
}
