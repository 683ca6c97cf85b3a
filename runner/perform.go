package runner

import (
	"context"
	"errors"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/outputs"
)

// perform runs a task's command, and tells the cache how it went.
func (r *run) perform(ctx context.Context, t *task) {
	t.result = r.execute(ctx, t.Gate, &t.invocation, t.Gate.Name)
	t.result.Why = t.why
	if t.uncacheable == nil {
		t.result.Key = t.key.String()
	}
	switch {
	case ctx.Err() != nil && t.result.Status != report.Fail:
	case t.result.WentWrong():
		r.disown(t)
	case t.result.Status == report.Pass:
		if err := r.keep(ctx, t); err != nil && !errors.Is(err, errNoInputs) {
			addNote(&t.result, "not cached: "+err.Error())
		}
	}
}

// keep stores the task's pass, or says why it cannot be.
func (r *run) keep(ctx context.Context, t *task) error {
	now := r.views.current()
	if t.uncacheable == nil && !r.NoCache {
		t.uncacheable = t.heldStill(now, r.Changed)
	}
	if t.Gate.Outputs != nil {
		made := t.site(now).Tree
		if made.Doubt() != nil {
			t.uncacheable = made.Doubt()
		} else {
			t.yield(hashing.Sum(outputs.Encode(made)))
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil
	case t.uncacheable != nil || r.NoCache:
		return t.uncacheable
	}
	return r.cache.store(t, now)
}

// disown evicts what the cache believed of a task that went wrong.
func (r *run) disown(t *task) {
	if t.uncacheable != nil {
		return
	}
	r.cache.evict(t.key)
	// Only a task that was given every file can have failed on one that once passed.
	if t.due == nil {
		if passed := t.splitByFile(); passed != nil {
			r.cache.evict(passed.key)
		}
	}
	if t.lastPass != (hashing.Digest{}) {
		r.cache.setLastPass(t.Gate, t.lastPass)
	}
}
