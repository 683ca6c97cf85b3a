package agents

import (
	"context"
	"slices"

	"github.com/hyperfixer/hyperfixer/cmd/internal/agents/shell"
	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

// check is one run that a command line calls for.
type check struct {
	at runner.Location
	content
	everyGate bool
}

// verify returns the first failure among what the operations would commit and push.
func (h Hook) verify(ctx context.Context, operations []shell.Operation, here, cwd string) *failure {
	own, err := h.findHome(here, cwd)
	if err != nil {
		return setupFailure(err)
	}
	var checks []check
	for _, op := range operations {
		op.Dir = paths.Resolved(op.Dir)
		locations, err := h.locations(own, op.Dir)
		if err != nil {
			return setupFailure(err)
		}
		for _, at := range locations {
			contents, err := contentsOf(ctx, op, git.Find(paths.From(at.Config, "..")))
			if err != nil {
				return failureOf(report.Internal(err), op.Dir)
			}
			for _, what := range contents {
				if c := (check{at, what, op.Push != nil || h.MaxCost == nil}); !slices.Contains(checks, c) {
					checks = append(checks, c)
				}
			}
		}
	}
	for _, c := range checks {
		project, err := runner.Load(c.at)
		if err != nil {
			return failureOf(runner.Reject(c.at, err), "")
		}
		if verdict := h.run(ctx, project, c); verdict != nil && !verdict.OK {
			return failureOf(verdict, c.describe(project.Root))
		}
	}
	return nil
}

// run returns nil if the cost limit holds every gate back.
func (h Hook) run(ctx context.Context, project *runner.Project, c check) *report.Verdict {
	options := runner.Options{Wait: true, Staged: c.staged, Rev: c.commit}
	if !c.everyGate && h.MaxCost != nil {
		options.MaxCost = h.MaxCost
		if !slices.ContainsFunc(project.Config.Graph.Gates(), func(g *graph.Gate) bool { return !g.Disabled && g.Cost <= *h.MaxCost }) {
			return nil
		}
	}
	return project.Run(ctx, options)
}
