package main

import (
	"fmt"
	"io"
	"runtime"
	"strings"
)

const (
	megabyte = 1_000_000
	// memoryLimit holds on the flat trees; a workspace may take twice that.
	memoryLimit = 100 * megabyte
)

// row is one line of the table.
type row struct {
	scenario string
	shape    shape
	target   float64
	comparison
}

// ratio is how many times faster than the baseline we are.
func (r row) ratio() float64 { return float64(r.baseline.median) / float64(r.ours.median) }

func (r row) outcome() string {
	var missed []string
	if r.ratio() < r.target {
		missed = append(missed, "speed")
	}
	limit := int64(memoryLimit)
	if r.shape.stack != flat {
		limit *= 2
	}
	if r.ours.peakBytes >= limit && !r.shape.stack.isReal() {
		missed = append(missed, "memory")
	}
	if len(missed) == 0 {
		return "met"
	}
	return "MISSED " + strings.Join(missed, ", ")
}

func (r row) cells() []string {
	cells := []string{r.scenario + ", " + r.shape.name, fmt.Sprintf("%d / %d", r.shape.files, r.shape.gates()), string(r.inputs)}
	cells = append(cells, r.ours.cells()...)
	if r.against == "" {
		return append(cells, "-", "-", "-", "-", "-", r.outcome())
	}
	cells = append(append(cells, r.against), r.baseline.cells()...)
	cells = append(cells, fmt.Sprintf("%.2fx", r.ratio()))
	if r.target == 0 {
		return append(cells, "-", "-")
	}
	return append(cells, fmt.Sprintf("%gx", r.target), r.outcome())
}

func (s summary) cells() []string {
	return []string{fmt.Sprintf("%.1f", s.median.Seconds()*1000), fmt.Sprintf("%.0f", float64(s.peakBytes)/megabyte)}
}

func writeTable(w io.Writer, rows []row, opts options) {
	fmt.Fprintln(w, "| Scenario | Files / gates | Inputs | ms | Peak MB | Against | Its ms | Its MB | Ratio | Target | Result |")
	fmt.Fprintln(w, "|---|---|---|--:|--:|---|--:|--:|--:|--:|---|")
	for _, r := range rows {
		fmt.Fprintf(w, "| %s |\n", strings.Join(r.cells(), " | "))
	}
	fmt.Fprintf(w, "\nMedians of %d interleaved runs after %d warm-ups (one run where nothing is compared), on %s/%s with %d cores; the memory target is under %d MB, twice that with edges.\n",
		opts.runs, opts.warmups, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), memoryLimit/megabyte)
	fmt.Fprintf(w, "Peers: turbo %s; the original, hyperfixer %s, on Bun %s.\n", turboVersion, originalVersion, bunVersion)
}
