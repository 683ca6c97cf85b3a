package runner

import (
	"context"
	"maps"
	"path"
	"sync"
	"time"

	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/trace"
)

// flight is a gate that a watcher started by itself. It outlasts the run that
// started it, so that the next one can take it over.
type flight struct {
	launched     task
	changed      bool
	cancel       context.CancelFunc
	done, stored chan struct{}
	// landed is set, before done, if the result is true of the gate's key.
	landed *task
	// retired is when its pass was in the cache, or zero until then.
	retired time.Time
}

// flights holds the latest flight of each gate.
type flights struct {
	ctx    context.Context
	mu     sync.Mutex
	byGate map[string]*flight
}

func (f *flight) inTheAir() bool {
	select {
	case <-f.done:
		return false
	default:
		return true
	}
}

func (fs *flights) all() map[string]*flight {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	return maps.Clone(fs.byGate)
}

// perform is run.perform for a watched project.
func (fs *flights) perform(ctx context.Context, r *run, t *task) {
	fs.mu.Lock()
	earlier := fs.byGate[t.Gate.Name]
	fs.mu.Unlock()
	if earlier != nil && earlier.handOver(ctx, r, t) {
		return
	}
	flying, cancel := context.WithCancel(fs.ctx)
	defer cancel()
	f := &flight{launched: *t, changed: r.Changed, cancel: cancel, done: make(chan struct{}), stored: make(chan struct{})}
	fs.mu.Lock()
	detached := r.background && ctx.Err() == nil
	if detached {
		fs.byGate[t.Gate.Name], ctx = f, flying
	}
	fs.mu.Unlock()
	defer func() {
		if close(f.done); detached {
			r.cache.trouble(ctx, r.cache.cas.Commit(context.WithoutCancel(ctx)))
		}
		close(f.stored)
		fs.retire(f)
	}()
	if t.uncacheable != nil || t.Gate.Unobserved || trace.Hindrance(t.program) != "" {
		r.project.resident.untraced.Store(true)
	}
	r.perform(ctx, t)
	if t.uncacheable == nil && ctx.Err() == nil &&
		(t.result.Status == report.Pass || t.result.Status == report.Fail && t.heldStill(r.views.current(), r.Changed) == nil) {
		f.landed = &task{observed: t.observed, built: t.built, final: t.final, result: t.result}
	}
}

// retire keeps an ended flight's result, without its view of the tree.
func (fs *flights) retire(f *flight) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	name := f.launched.Gate.Name
	switch current := fs.byGate[name]; {
	case current != nil && current != f && current.inTheAir():
	case f.landed != nil:
		fs.byGate[name] = &flight{
			launched: task{Step: f.launched.Step, key: f.launched.key}, cancel: f.cancel, done: f.done, stored: f.stored, landed: f.landed,
			retired: time.Now(),
		}
	case current == f:
		delete(fs.byGate, name)
	}
}

// handOver gives the task the flight's result, if it is the task's own. Either
// way the flight is over when it returns, unless ctx has ended.
func (f *flight) handOver(ctx context.Context, r *run, t *task) bool {
	wanted := t.uncacheable == nil && f.launched.key == t.key && f.launched.Gate.Timeout == t.Gate.Timeout && !r.NoCache
	if !f.inTheAir() && !f.stillServes(r) {
		return false
	}
	if !wanted && ctx.Err() == nil {
		f.cancel()
	}
	select {
	case <-f.done:
	case <-ctx.Done():
		return false
	}
	r.views.expire()
	if !wanted || f.landed == nil {
		return false
	}
	now := *t
	now.view = r.views.current()
	seen := f.landed.observed
	state, _ := r.cache.stateOf(ctx, &now, seen.set)
	if r.cache.release(); state != seen.state || t.passKey(seen) != f.landed.final || t.heldStill(now.view, r.Changed) != nil {
		return false
	}
	t.observed, t.built, t.final, t.result = seen, f.landed.built, f.landed.final, f.landed.result
	return true
}

// stillServes reports whether a run may use the result of a flight that has ended.
func (f *flight) stillServes(r *run) bool {
	switch {
	case f.landed == nil:
		return false
	case f.landed.result.Status == report.Pass: // it may have reached the cache just after the run looked
		return f.retired.IsZero() || f.retired.After(r.began)
	}
	// A caller runs a failed gate again, as it would with no watcher. The watcher has no need to.
	return r.background && r.logs.present()[path.Base(f.landed.result.Log)]
}

// reconcile ends the flights that a run with these options could not take over.
// With no project, that is all of them.
func (fs *flights) reconcile(ctx context.Context, p *Project, options Options) {
	flying := fs.all()
	maps.DeleteFunc(flying, func(_ string, f *flight) bool { return !f.inTheAir() })
	if len(flying) == 0 {
		return
	}
	if p != nil && !options.Fix && !options.NoCache {
		options.OnEvent = nil
		forecasts, _ := p.Explain(ctx, options)
		now := newViews(ctx, p, options.Env).current()
		for _, forecast := range forecasts {
			f := flying[forecast.Gate]
			if f != nil && forecast.Action == report.WouldRun && forecast.Key == f.launched.key.String() &&
				f.launched.heldStill(now, f.changed) == nil {
				delete(flying, forecast.Gate)
			}
		}
	}
	for _, f := range flying {
		f.cancel()
	}
	for _, f := range flying {
		<-f.done
	}
}

// await waits for the flights to end and for their passes to be stored.
func (fs *flights) await(ctx context.Context) {
	for _, f := range fs.all() {
		select {
		case <-f.stored:
		case <-ctx.Done():
		}
	}
}
