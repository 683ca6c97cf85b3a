package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/internal/plain"
)

// handful is the most gates of one kind that get a line each.
const handful = 5

// Folder prints gates as its Printer does, but gives one line to the passes of
// a large family, and one to many in a row that never started. Failures never fold.
type Folder struct {
	printer  Printer
	families []*family
	familyOf map[string]*family
	skips    []Result // held until it is known how many there are
}

// family is the tally of the gates that one "each" made.
type family struct {
	name          string
	size, waiting int
	ran, cached   int
	why           string // of the first gate that ran
}

// FoldAll prints results whose plan is not at hand.
func (p Printer) FoldAll(results []Result) {
	plan := &graph.Plan{}
	for i := range results {
		plan.Steps = append(plan.Steps, graph.Step{Gate: &graph.Gate{Name: results[i].Gate, Family: familyOf(results[i].Gate)}})
	}
	folder := NewFolder(p, plan)
	for _, r := range results {
		folder.Gate(r)
	}
	folder.Flush()
}

// NewFolder returns a Folder for the gates of plan.
func NewFolder(printer Printer, plan *graph.Plan) *Folder {
	f := &Folder{printer: printer, familyOf: map[string]*family{}}
	members := map[string]int{}
	for _, step := range plan.Steps {
		members[step.Gate.Family]++
	}
	byName := map[string]*family{}
	for _, step := range plan.Steps {
		name := step.Gate.Family
		if name == "" || members[name] <= handful {
			continue
		}
		if byName[name] == nil {
			byName[name] = &family{name: name, size: members[name], waiting: members[name]}
			f.families = append(f.families, byName[name])
		}
		f.familyOf[step.Gate.Name] = byName[name]
	}
	return f
}

// Gate takes a result. A family's line is printed with its last one.
func (f *Folder) Gate(r Result) {
	family := f.familyOf[r.Gate]
	switch status := r.Reason.Status(); {
	case status == Skip || r.Reason == Interrupted && r.DurationMs == 0:
		f.skips = append(f.skips, r)
	case status == Pass && family != nil:
		family.add(&r)
	default:
		f.printSkips()
		f.printer.Gate(r)
	}
	if family != nil {
		if family.waiting--; family.waiting == 0 {
			f.printFamily(family)
		}
	}
}

// Flush prints all that is still held.
func (f *Folder) Flush() {
	for _, family := range f.families {
		f.printFamily(family)
	}
	f.printSkips()
}

func (f *family) add(r *Result) {
	if r.Reason == CacheHit {
		f.cached++
		return
	}
	if f.ran++; f.why == "" && r.Why != "" {
		f.why = strings.TrimPrefix(r.Gate, f.name+":") + ": " + r.Why
	}
}

func (f *Folder) printFamily(family *family) {
	passed := family.ran + family.cached
	if passed == 0 {
		return
	}
	count := strconv.Itoa(passed)
	if passed < family.size {
		count += " of " + strconv.Itoa(family.size)
	}
	details := fmt.Sprintf(" (%s passed: %d ran, %d cached)", count, family.ran, family.cached)
	f.printer.line(Pass, family.name, details+prefixed(", ", shortLine(family.why)))
	family.ran, family.cached = 0, 0
}

func (f *Folder) printSkips() {
	if len(f.skips) == 0 {
		return
	}
	names := map[Reason][]string{}
	for _, r := range f.skips {
		names[r.Reason] = append(names[r.Reason], r.Gate)
	}
	for _, r := range f.skips {
		switch alike := names[r.Reason]; {
		case len(alike) > handful:
			details := fmt.Sprintf(" (%s, …), %s", plain.Line(strings.Join(alike[:3], ", ")), r.Reason.meaning().note)
			f.printer.line(r.Reason.Status(), fmt.Sprint(len(alike), " gates"), details)
			delete(names, r.Reason)
		case alike != nil:
			f.printer.Gate(r)
		}
	}
	f.skips = f.skips[:0]
}

func (p Printer) line(status Status, name, details string) {
	_, _ = io.WriteString(p.Out, p.heading(status, name, details))
}
