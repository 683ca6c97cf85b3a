package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

// Progress is how far a run has come.
type Progress struct {
	// Total is the number of gates in the plan.
	Total int

	done    int
	running []runningGate // oldest first
}

type runningGate struct {
	name  string
	since time.Time
}

// Start notes that a gate's command runs.
func (p *Progress) Start(gate string, now time.Time) {
	p.running = append(p.running, runningGate{gate, now})
}

// Finish notes that a gate has its result.
func (p *Progress) Finish(gate string) {
	p.done++
	p.running = slices.DeleteFunc(p.running, func(g runningGate) bool { return g.name == gate })
}

// Line describes the run in at most width columns. The gate that has run the
// longest comes first, and the ones that do not fit are counted.
func (p *Progress) Line(now time.Time, width int) string {
	line := fmt.Sprintf("[%d/%d]", p.done, p.Total)
	for i, gate := range p.running {
		name, age := plain.Line(gate.name), " "+now.Sub(gate.since).Truncate(time.Second).String()
		var rest string
		if left := len(p.running) - i - 1; left > 0 {
			rest = fmt.Sprintf(", +%d", left)
		}
		if i == 0 {
			line += " " + fit(name, width-len(line+" "+age+rest)) + age
		} else if longer := line + ", " + name + age; columns(longer+rest) <= width {
			line = longer
		} else {
			line += fmt.Sprintf(", +%d", len(p.running)-i)
			break
		}
	}
	return fit(line, width)
}

// columns errs upwards: no character before the Hangul Jamo is wide, and any
// after may be.
func columns(s string) (n int) {
	for _, r := range s {
		if n++; r >= 0x1100 {
			n++
		}
	}
	return n
}

func fit(s string, width int) string {
	if columns(s) <= width {
		return s
	}
	const cut = "..."
	var kept strings.Builder
	room := width - len(cut)
	for _, r := range s {
		if room -= columns(string(r)); room < 0 {
			break
		}
		kept.WriteRune(r)
	}
	return kept.String() + cut[:max(0, min(len(cut), width))]
}
