package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/parsers"
)

// How much of a failure the terminal shows. The verdict and the log have the rest.
const (
	shownFindings  = 10
	shownTailLines = 20
	shownLineChars = 300
)

// style is the parameter of an SGR sequence.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// Printer writes the report for people, with one Write for each call. It
// ignores write errors: a closed pipe must not change a verdict.
type Printer struct {
	Out   io.Writer
	Color bool
}

// Gate prints a gate's line and, if it went wrong, its first findings or the
// end of its output.
func (p Printer) Gate(r Result) {
	r = r.Completed()
	var details string
	if r.Status != Skip {
		details = " (" + strconv.FormatInt(r.DurationMs, 10) + "ms)"
	}
	if r.Reason == UnexpectedOutput && len(r.Findings) > 0 {
		r.Note = "" // the findings say it better
	}
	details += prefixed(", ", plain.Line(r.Note)) + prefixed(", ", shortLine(r.Why))
	text := p.heading(r.Status, r.Gate, details)
	if r.WentWrong() {
		for _, line := range p.evidence(&r) {
			text += strings.TrimRight("    "+line, " ") + "\n"
		}
	}
	_, _ = io.WriteString(p.Out, text)
}

func (p Printer) heading(status Status, name, details string) string {
	return p.badge(status) + " " + p.paint(bold, plain.Line(name)) + p.paint(dim, details) + "\n"
}

// Summary prints the end of the report.
func (p Printer) Summary(v *Verdict) {
	var text string
	if len(v.Gates) > 0 {
		text = "\n"
	}
	switch {
	case v.OK:
		scope, caveats := "all gates", v.caveats()
		if caveats != "" {
			scope = "the gates that ran"
		}
		text += p.paint(bold+";"+green, "OK") + p.paint(dim, fmt.Sprintf(", %s passed in %dms%s", scope, v.DurationMs, v.scope()+caveats))
	case v.Idle():
		text += p.paint(bold, "IDLE") + ", " + v.Advice()
	case v.Problem != "":
		// The hint has room for only the first of a config's problems.
		separator := ", "
		if strings.Contains(v.Problem, "\n") {
			separator = "\n"
		}
		text += p.paint(bold+";"+red, "FAIL") + separator + plain.Text(v.Problem)
	default:
		text += p.paint(bold+";"+red, "FAIL")
		if v.FailedGate != nil {
			text += " at gate " + p.paint(bold, plain.Line(*v.FailedGate))
		}
		text += ", " + v.Advice()
	}
	_, _ = io.WriteString(p.Out, text+"\n")
}

func (p Printer) badge(status Status) string {
	switch status {
	case Pass:
		return p.paint(green, "✓")
	case Fail:
		return p.paint(red, "✗")
	case Skip:
		return p.paint(dim, "-")
	default:
		return p.paint(yellow, "!")
	}
}

func (p Printer) evidence(r *Result) []string {
	lines := p.findings(r)
	if len(lines) == 0 {
		lines = tailLines(r.OutputTail)
	}
	if r.Log != "" && len(lines) > 0 {
		lines = append(lines, p.paint(dim, "full log: "+plain.Line(r.Log)))
	}
	return lines
}

// findings lists errors before warnings, so that warnings cannot crowd them out.
func (p Printer) findings(r *Result) (lines []string) {
	shown := 0
	for _, warnings := range [...]bool{false, true} {
		for i := 0; i < len(r.Findings) && shown < shownFindings; i++ {
			f := &r.Findings[i]
			if (f.Severity == parsers.Warning) != warnings {
				continue
			}
			shown++
			lines = append(lines, join(p.paint(cyan, shortLine(location(f))), " ", shortLine(f.Message)))
			replay := prefixed(", seed ", f.Seed) + prefixed(", path ", f.Path) + prefixed(", counterexample ", f.Counterexample)
			if replay != "" {
				lines = append(lines, "  "+p.paint(dim, shortLine(strings.TrimPrefix(replay, ", "))))
			}
		}
	}
	if hidden := r.findingCount() - shown; hidden > 0 {
		lines = append(lines, p.paint(dim, "… +"+more(hidden, "finding")))
	}
	return lines
}

func tailLines(tail string) []string {
	lines := slices.Collect(strings.Lines(strings.Trim(plain.Text(tail), "\n")))
	lines = lines[max(0, len(lines)-shownTailLines):]
	for i, line := range lines {
		lines[i] = plain.Truncate(strings.TrimSuffix(line, "\n"), shownLineChars)
	}
	return lines
}

func shortLine(s string) string { return plain.Truncate(plain.Line(s), shownLineChars) }

func prefixed(prefix, s string) string {
	if s == "" {
		return ""
	}
	return prefix + s
}

func (p Printer) paint(s style, text string) string {
	if !p.Color || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}
