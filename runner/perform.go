package runner

import (
	"cmp"
	"context"
	"errors"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/outputs"
	"github.com/hyperfixer/hyperfixer/runner/internal/trace"
)

// perform runs a task's command, and tells the cache how it went.
func (r *run) perform(ctx context.Context, t *task) {
	keyed := t.uncacheable == nil
	if c := r.project.confinement; c != nil {
		r.executeConfined(ctx, t, c)
	} else if keyed && !t.Gate.Unobserved {
		r.executeObserved(ctx, t, func(trace.Access) {})
	} else {
		t.result = r.execute(ctx, t.Gate, &t.invocation, t.Gate.Name)
	}
	if t.result.Why = t.why; keyed {
		t.result.Key, t.final = t.key.String(), t.passKey(t.observed)
		t.observed.stamp(&t.result)
	}
	switch {
	case ctx.Err() != nil && t.result.Status != report.Fail:
	case t.result.WentWrong() && keyed:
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
	if t.result.Key != "" && !r.NoCache {
		t.uncacheable = cmp.Or(t.heldStill(now, r.Changed), t.uncacheable)
	}
	if t.Gate.Outputs != nil {
		if made := t.site(now); made.Tree.Doubt() != nil {
			t.uncacheable = made.Tree.Doubt()
		} else if !made.LeadsOut() {
			t.yield(hashing.Sum(outputs.Encode(made.Tree)))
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
	r.cache.distrust(t.key)
	// Passes that rest on other observed inputs have not been proved untrue.
	if t.believed || t.variants == nil {
		r.cache.evict(t.key)
	}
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
