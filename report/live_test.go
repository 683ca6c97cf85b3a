package report

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/hyperfixer/hyperfixer/graph"
)

func TestFolder(t *testing.T) {
	for want, reasons := range map[string][]Reason{
		"✓ f:0 (0ms), x changed\n" + "✓ f:1 (0ms), cache hit\n": {Passed, CacheHit},
		"✓ f (6 passed: 1 ran, 5 cached), 0: x changed\n":       {Passed, CacheHit, CacheHit, CacheHit, CacheHit, CacheHit},
		"✗ f:0 (0ms), x changed\n✓ f (1 of 9 passed: 0 ran, 1 cached)\n- f:2, no files to check\n- 6 gates (f:3, f:4, f:5, …), earlier gate failed\n": append(
			[]Reason{NonZeroExit, CacheHit, NoFiles}, slices.Repeat([]Reason{EarlierFailure}, 6)...),
		"! 6 gates (f:0, f:1, f:2, …), interrupted\n": slices.Repeat([]Reason{Interrupted}, 6),
	} {
		var plan graph.Plan
		var results []Result
		for i, reason := range reasons {
			results = append(results, Result{Gate: fmt.Sprint("f:", i), Reason: reason})
			plan.Steps = append(plan.Steps, graph.Step{Gate: &graph.Gate{Name: results[i].Gate, Family: "f"}})
		}
		results[0].Why = "x changed"
		var out strings.Builder
		folder := NewFolder(Printer{Out: &out}, &plan)
		for _, r := range results {
			folder.Gate(r)
		}
		if folder.Flush(); out.String() != want {
			t.Errorf("got\n%swant\n%s", &out, want)
		}
	}
}

func TestEchoLosesNothingAndHoldsLittle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	text := "short\n" + strings.Repeat("é日x", longestEcho) + "\nend"
	var out strings.Builder
	echo := Printer{Out: &out}.Echo("g")
	for rest := []byte(text); len(rest) > 0; {
		n := min(len(rest), random.IntN(2*longestEcho))
		if echo.Add(rest[:n]); len(echo.pending) >= longestEcho {
			t.Fatalf("%d bytes are held", len(echo.pending))
		}
		rest = rest[n:]
	}
	echo.Flush()
	if got := strings.ReplaceAll(out.String(), "\ng | ", ""); got != "g | "+strings.ReplaceAll(text, "\n", "")+"\n" {
		t.Errorf("the text changed: %.80q", got)
	}
}

func TestProgressFitsAnyWidth(t *testing.T) {
	progress, start := Progress{Total: 9}, time.Now()
	for _, name := range []string{"日本語の名前", "b\x1b[2J", "c", "d"} {
		progress.Start(name, start)
	}
	progress.Finish("c")
	now := start.Add(61 * time.Second)
	if got, want := progress.Line(now, 80), "[1/9] 日本語の名前 1m1s, b 1m1s, d 1m1s"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for width := range 50 {
		if line := progress.Line(now, width); columns(line) > width || !utf8.ValidString(line) {
			t.Errorf("%q in %d columns", line, width)
		}
	}
}
