package runner

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/checkout"
	"github.com/hyperfixer/hyperfixer/runner/internal/trace"
)

// confinement keeps the gates of a run in the private copy to the copy's files.
type confinement struct {
	private *checkout.Copy
	// again is set once a gate has left the copy by a way that an update closes.
	again atomic.Bool
}

// executeConfined runs a task's command in the private copy. What it makes of
// other content than the copy's is no result.
func (r *run) executeConfined(ctx context.Context, t *task, c *confinement) {
	watch := c.private.Watch()
	watch.Record(trace.Access{Path: t.program, Op: trace.Execute, Follow: true})
	if t.Gate.Unobserved {
		t.result = r.execute(ctx, t.Gate, &t.invocation, t.Gate.Name)
	} else {
		r.executeObserved(ctx, t, watch.Record)
	}
	if ctx.Err() != nil {
		return
	}
	stray, err := watch.Conclude(!t.Gate.Unobserved && t.observed.thoroughness == complete)
	r.warn(err)
	switch {
	case stray.Avoidable:
		c.again.Store(true)
		t.result = *outcome(t.Gate, report.Misconfigured, "installed packages lead it out of the private copy")
	case stray.Differs:
		t.result = *outcome(t.Gate, report.Misconfigured, fmt.Sprintf("it left the private copy and read %s in the working tree, "+
			"which differs from what is being verified: make the two the same, or have the gate use relative paths", stray.File))
	case stray.File != "" && t.uncacheable == nil:
		// A hit would check the working file, and not the content's.
		t.uncacheable = fmt.Errorf("it read %s in the working tree", stray.File)
	}
}
