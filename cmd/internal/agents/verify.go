package agents

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/hyperfixer/hyperfixer/cmd/internal/agents/shell"
	"github.com/hyperfixer/hyperfixer/cmd/internal/hooks"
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
	trial := &rehearsal{done: map[rehearsed][]content{}}
	defer trial.close()
	for _, op := range operations {
		op.Dir = paths.Resolved(op.Dir)
		locations, err := h.locations(own, op.Dir)
		if err != nil {
			return setupFailure(err)
		}
		for _, at := range locations {
			contents, err := trial.contentsOf(ctx, op, git.Find(filepath.Dir(at.Config)))
			if err != nil {
				return failureOf(report.Infrastructure(err), op.Dir)
			}
			for _, what := range contents {
				if c := (check{at, what, op.Push != nil || h.MaxCost == nil}); !slices.Contains(checks, c) {
					checks = append(checks, c)
				}
			}
		}
	}
	for _, c := range checks {
		if failed := h.judge(ctx, c); failed != nil {
			return failed
		}
	}
	return nil
}

func (h Hook) judge(ctx context.Context, c check) *failure {
	root := filepath.Dir(c.at.Config)
	if c.commit != "" {
		repo := git.Find(root)
		entry, _ := paths.Below(repo.Top, c.at.Config)
		if present, err := hooks.Holds(ctx, repo, c.commit, entry); err != nil {
			return failureOf(report.Infrastructure(err), root)
		} else if !present {
			return nil // a branch without the project
		}
	}
	options := runner.Options{Wait: true, Staged: c.index != "", Rev: c.commit}
	if options.Staged {
		options.Env = append(os.Environ(), "GIT_INDEX_FILE="+c.index)
	}
	if !c.everyGate {
		options.MaxCost = h.MaxCost
	}
	project, err := runner.LoadFor(c.at, options)
	if err != nil {
		return failureOf(runner.Reject(c.at, err), "")
	}
	verdict := project.Run(ctx, options)
	if !c.everyGate && hooks.HasNoCheapGate(verdict) {
		return nil
	}
	return failureOf(verdict, c.describe(root))
}
