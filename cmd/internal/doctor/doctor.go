// Package doctor checks what a project's runs need, and runs no gate.
package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

// Status is how a check came out.
type Status string

// Only what will break or mislead a run is a Problem.
const (
	OK      Status = "ok"
	Note    Status = "note"
	Problem Status = "problem"
)

// Check is one line of the report.
type Check struct {
	// Topic is "config", "gate", "out dir", "cache" or "hooks".
	Topic string `json:"topic"`
	// Gate is a gate's name, or a family's.
	Gate    string `json:"gate,omitempty"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	// Fix says what to do. Every Problem has one.
	Fix string `json:"fix,omitempty"`
	// Packages lists where in a family the check came out so.
	Packages []string `json:"packages,omitempty"`
}

// Report is the outcome of all checks.
type Report struct {
	OK       bool    `json:"ok"`
	ExitCode int     `json:"exitCode"`
	Checks   []Check `json:"checks"`
}

// Examine checks the project at a location.
func Examine(ctx context.Context, at runner.Location) (*Report, error) {
	project, err := runner.Load(at)
	if err != nil {
		return newReport(loadChecks(err)), nil
	}
	diagnosis, err := project.Diagnose(ctx, os.Environ())
	if err != nil {
		return nil, err
	}
	checks := append(configChecks(project), gateChecks(diagnosis.Gates)...)
	checks = append(checks, undeclaredChecks(diagnosis.Gates)...)
	checks = append(checks, stateChecks(diagnosis)...)
	checks = append(checks, hookChecks(ctx, project.Root)...)
	return newReport(append(checks, agentChecks(project.Root)...)), nil
}

func newReport(checks []Check) *Report {
	r := &Report{Checks: checks}
	if r.OK = r.problems() == 0; !r.OK {
		r.ExitCode = report.ExitSetup
	}
	return r
}

func (r *Report) problems() (count int) {
	for _, check := range r.Checks {
		if check.Status == Problem {
			count++
		}
	}
	return count
}

func loadChecks(err error) (checks []Check) {
	fix := "correct it, then run doctor again"
	if errors.Is(err, config.ErrNotFound) {
		fix = "`hyperfixer init` writes a config, and --config names one"
	}
	for line := range strings.Lines(err.Error()) {
		checks = append(checks, Check{Topic: "config", Status: Problem, Message: strings.TrimSpace(line), Fix: fix})
	}
	return checks
}

func configChecks(project *runner.Project) []Check {
	gates := project.Config.Graph.Gates()
	checks := []Check{{Topic: "config", Status: OK, Message: fmt.Sprintf("%s, %d gate(s)", project.Config.Path, len(gates))}}
	if draft := project.Detected; draft != nil {
		checks[0].Status, checks[0].Fix = Note, "`hyperfixer init` saves them"
		checks[0].Message = fmt.Sprintf("no config file; %d gate(s) detected for %s", len(gates), strings.Join(draft.Stacks, ", "))
		for _, note := range draft.Notes {
			checks = append(checks, Check{Topic: "config", Status: Note, Message: note})
		}
	}
	for _, gate := range gates {
		if runs(gate) {
			return checks
		}
	}
	return append(checks, Check{
		Topic: "config", Status: Problem, Message: "no gate would run", Fix: `add an enabled gate with a "command"`,
	})
}

func runs(gate *graph.Gate) bool { return !gate.Disabled && gate.Command != nil }

func stateChecks(d *runner.Diagnosis) []Check {
	out := Check{Topic: "out dir", Status: OK, Message: d.OutDir}
	if d.OutDirFault != nil {
		out.Status, out.Message, out.Fix = Problem, d.OutDirFault.Error(), `make it a writable directory, or choose another with "outDir" or --out-dir`
	}
	cache := Check{Topic: "cache", Status: OK, Message: d.CacheDir}
	if d.CacheFault != nil {
		cache.Status, cache.Message = Note, d.CacheFault.Error()+", so gates run again"
		cache.Fix = "if it lasts, delete " + d.CacheDir + " or choose another with --cache-dir"
	}
	return []Check{out, cache}
}

// JSON renders the report for programs.
func (r *Report) JSON() []byte {
	data, _ := json.MarshalIndent(r, "", "  ") // it holds only strings and numbers
	return append(data, '\n')
}

// Text renders the report for people.
func (r *Report) Text(color bool) string {
	var out strings.Builder
	for _, check := range r.Checks {
		subject := check.Topic
		if check.Gate != "" {
			subject += " " + check.Gate
		}
		fmt.Fprintf(&out, "%s %s\n", check.Status.mark(color), plain.Line(subject+": "+check.Message+where(check.Packages)))
		if check.Fix != "" {
			fmt.Fprintf(&out, "  fix: %s\n", plain.Line(check.Fix))
		}
	}
	if r.OK {
		return out.String() + "\nall checks passed\n"
	}
	return out.String() + fmt.Sprintf("\n%d problem(s) found\n", r.problems())
}

func (s Status) mark(color bool) string {
	mark, code := "✓", "32"
	switch s {
	case Note:
		mark, code = "-", "33"
	case Problem:
		mark, code = "✗", "31"
	}
	if color {
		return "\x1b[" + code + "m" + mark + "\x1b[0m"
	}
	return mark
}

func where(packages []string) string {
	const shown = 3
	if len(packages) > shown {
		return fmt.Sprintf(" (in %s and %d more)", strings.Join(packages[:shown], ", "), len(packages)-shown)
	} else if len(packages) > 0 {
		return " (in " + strings.Join(packages, ", ") + ")"
	}
	return ""
}
