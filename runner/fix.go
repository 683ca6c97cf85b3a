package runner

import (
	"context"

	"github.com/hyperfixer/hyperfixer/graph"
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
		if result == nil {
			r.beforeCommand()
			result = new(r.execute(ctx, &fixer, &in, fixer.Name+" fix"))
		}
		r.emit(Fixed{*result})
	}
	r.forgetChanges(ctx)
}
