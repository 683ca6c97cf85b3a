package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/parsers"
)

// ErrStale says that a verdict no longer describes the tree.
var ErrStale = errors.New("inputs changed since this verdict; run `hyperfixer run` again")

// Briefing is what `hyperfixer hint` says of a verdict.
type Briefing struct {
	OK       bool `json:"ok"`
	ExitCode int  `json:"exitCode"`
	// Stale is set if an input has changed since the verdict.
	Stale bool `json:"stale"`
	// Hint is the one line, also for a green verdict.
	Hint string `json:"hint"`
	// Findings starts with the one that the hint names.
	Findings []GateFinding `json:"findings"`
	// FindingsTotal counts them all, listed or not.
	FindingsTotal int      `json:"findingsTotal"`
	Context       *Excerpt `json:"context,omitempty"`

	all bool
}

// GateFinding is a finding and the gate that reported it.
type GateFinding struct {
	Gate string `json:"gate"`
	parsers.Finding
}

// Brief returns the verdict's briefing, with its first finding or with all:
// errors before warnings, and the failed gate's before the others'. A gate that
// went wrong without a finding is given one, so that none goes unmentioned.
func (v *Verdict) Brief(all bool) *Briefing {
	b := &Briefing{OK: v.OK, ExitCode: v.ExitCode, Hint: v.Advice(), Findings: []GateFinding{}, all: all}
	for i := range v.Gates {
		r := &v.Gates[i]
		if r.WentWrong() && r.headline() == nil {
			b.Findings = append(b.Findings, GateFinding{r.Gate, parsers.Finding{Severity: parsers.Error, Message: r.cause()}})
			b.FindingsTotal++
		}
		if r.Status != Error || r.Reason == Misconfigured {
			for _, finding := range r.Findings {
				b.Findings = append(b.Findings, GateFinding{r.Gate, finding})
			}
			b.FindingsTotal += r.findingCount()
		}
	}
	rank := func(f GateFinding) (rank int) {
		if f.Severity == parsers.Warning {
			rank += 2
		}
		if v.FailedGate == nil || f.Gate != *v.FailedGate {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(b.Findings, func(x, y GateFinding) int { return cmp.Compare(rank(x), rank(y)) })
	if !all {
		first := slices.IndexFunc(b.Findings, func(f GateFinding) bool { return v.FailedGate != nil && f.Gate == *v.FailedGate })
		b.Findings = b.Findings[max(first, 0) : first+1]
	}
	return b
}

// Withdraw marks the briefing as stale. A green one then vouches for nothing.
func (b *Briefing) Withdraw(cause error) {
	if b.Stale = true; b.OK {
		*b = *Setup(cause).Brief(b.all)
		b.Stale = true
	}
}

// AddContext quotes the source around the first finding, if it has a place under root.
func (b *Briefing) AddContext(root string) {
	if len(b.Findings) > 0 {
		b.Context = quote(root, b.Findings[0].Finding)
	}
}

// Text is the hint or else one line for each finding, and then the context.
func (b *Briefing) Text() string {
	var lines []string
	if b.all {
		for _, f := range b.Findings {
			message := f.Message
			if f.Severity == parsers.Warning {
				message = "warning: " + message
			}
			lines = append(lines, formatHint(f.Gate, join(location(&f.Finding), ", ", message), 0))
		}
		if hidden := b.FindingsTotal - len(b.Findings); hidden > 0 {
			lines = append(lines, fmt.Sprintf("%s not recorded", more(hidden, "finding")))
		}
	}
	if len(lines) == 0 || b.OK {
		lines = append(lines, b.Hint)
	}
	return strings.Join(lines, "\n") + "\n" + b.Context.text()
}

// JSON is the briefing as indented JSON, ending in a newline.
func (b *Briefing) JSON() []byte { return indented(b) }
