package runner

import (
	"context"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/report"
)

// fix runs the plan's fixCommands one after another, since two may rewrite the
// same file. A fixer that fails decides nothing: the gates do.
func (r *run) fix(ctx context.Context, plan *graph.Plan) {
	for _, step := range plan.Steps {
		if step.Gate.FixCommand == nil || ctx.Err() != nil {
			continue
		}
		fixer := *step.Gate
		fixer.FailOnOutput = false
		in, result := r.invocation(r.views.current(), &fixer, fixer.FixCommand)
		if result == nil && r.narrowFix(ctx, step, &in) {
			result = outcome(&fixer, report.NoFiles, "every file has passed as it is")
		}
		if result == nil {
			r.cache.release()
			r.beforeCommand()
			result = new(r.execute(ctx, &fixer, &in, fixer.Name+" fix"))
		}
		r.emit(Fixed{*result})
	}
	r.forgetChanges(ctx)
}

// narrowFix leaves a perFile gate's fixer only the files that its check would
// get, and reports whether none is left.
func (r *run) narrowFix(ctx context.Context, step graph.Step, fixer *invocation) bool {
	if !step.Gate.PerFile || len(step.Needs) > 0 || r.NoCache || !takesFiles(fixer.command) {
		return false
	}
	check := &task{Step: step}
	if r.prepare(r.views.current(), check); check.settled() || check.uncacheable != nil {
		return false
	}
	none := r.cache.narrow(ctx, check)
	fixer.due = check.due
	return none
}
