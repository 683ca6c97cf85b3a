package runner

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/hyperfixer/hyperfixer/report"
)

// An untraced gate's writes look like the user's. These bounds keep the watcher
// from chasing them for ever.
const (
	maxCancellations = 3
	maxRestarts      = 5
	// While every gate is traced they are this much wider: only a daemon's writes can mislead.
	tracedLeeway = 20
)

// pursuit is how far the watcher has got with the tree as it is.
type pursuit struct {
	latest  *Project        // that loaded
	verdict *report.Verdict // of its last run that ended
	// owed is set while the tree needs a run, whatever else happens.
	owed bool
	// edited is set if, since the last run began, something changed that no gate is known to have written.
	edited bool
	// called is set while the verdict on disk is a caller's.
	called, editedSinceCall bool
	// restarts counts the runs since the tree was last quiet.
	restarts int
	ended    bool // a run has, and has not been followed up
}

// attempt is a run that the watcher started by itself.
type attempt struct {
	fingerprint string
	cancel      context.CancelFunc
	deciding    sync.RWMutex // held while it may restore outputs
}

// pursue starts or restarts a run if the tree calls for one. It reports whether
// it should be tried again in a while.
func (w *watcher) pursue(ctx context.Context) (again bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.callers > 0 {
		return false
	}
	edited := w.userHasEdited() || w.monitor.Deaf()
	w.edited, w.editedSinceCall = w.edited || edited, w.editedSinceCall || edited
	if !edited && !w.owed && !w.ended {
		return false
	}
	w.watchForPackages(cmp.Or(w.latest, w.first))
	p, err := Load(w.first.at)
	if err == nil && !w.adopt(p) {
		err = errors.New("the project's root or out dir has changed: start watch again")
	}
	if err != nil {
		w.reject(err)
		return false
	}
	if w.latest = p; !w.isDue(ctx, p) {
		return false
	}
	w.supersede()
	// A run that never called, having started first, is left to end.
	lock, err := p.out.lock(ctx, nil)
	if err != nil {
		w.owed = true
		return true
	}
	_ = lock.Release()
	w.start(ctx, p)
	return false
}

func (w *watcher) userHasEdited() (edited bool) {
	touched := w.monitor.Touched()
	w.writing.Lock()
	defer w.writing.Unlock()
	for path := range touched {
		edited = edited || !w.written[path]
	}
	if w.attempt == nil {
		clear(w.written)
	}
	return edited
}

func (w *watcher) isDue(ctx context.Context, p *Project) bool {
	ended := w.ended
	w.ended = false
	leeway := tracedLeeway
	if w.untraced.Load() {
		leeway = 1
	}
	switch {
	case w.attempt != nil:
		if w.restarts >= maxCancellations*leeway || newViews(ctx, p, nil).current().fingerprint(false, nil) == w.attempt.fingerprint {
			return false
		}
	case w.owed || w.verdict == nil:
		return true
	case !newViews(ctx, p, nil).current().isStale(w.verdict):
		w.settle()
		return false
	case !ended:
		w.settle()
		return true
	case w.restarts >= maxRestarts*leeway || w.restarts > 0 && !w.edited:
		// One more run settles a gate that formats or generates. This one never does.
		w.warn(errors.New("the verdict is stale, as the inputs change whenever the gates run; waiting for the next edit"))
		return false
	}
	w.restarts++
	return true
}

// settle notes that the tree has been quiet.
func (w *watcher) settle() {
	w.restarts = 0
	w.untraced.Store(false)
}

// watchForPackages watches the folders beside each package. No gate looks in
// one until it has a manifest, so nothing else would hear of that being written.
func (w *watcher) watchForPackages(p *Project) {
	homes := map[string]bool{}
	for _, gate := range p.Config.Graph.Gates() {
		if gate.Family != "" && gate.Dir != "." {
			homes[filepath.Dir(filepath.Join(p.Root, gate.Dir))] = true
		}
	}
	for home := range homes {
		entries, _ := os.ReadDir(home)
		for _, entry := range entries {
			if dir := filepath.Join(home, entry.Name()); entry.IsDir() && entry.Name()[0] != '.' && dir != string(p.out) && dir != p.cacheDir {
				w.monitor.WatchDirectory(dir)
			}
		}
	}
}

// reject reports a config that does not load, once.
func (w *watcher) reject(cause error) {
	w.supersede()
	verdict := report.Setup(cause)
	if w.owed = false; w.verdict == nil || w.verdict.Problem != verdict.Problem {
		w.first.out.supersede(verdict)
		w.emit(Verified{verdict})
	}
	w.verdict = verdict
}

// supersede stops the watcher's run. Its flights go on.
func (w *watcher) supersede() {
	if a := w.attempt; a != nil {
		a.cancel()
		a.deciding.Lock()
		defer a.deciding.Unlock()
		w.attempt, w.owed = nil, true
	}
}

func (w *watcher) start(ctx context.Context, p *Project) {
	ctx, cancel := context.WithCancel(ctx)
	a := &attempt{fingerprint: newViews(ctx, p, nil).current().fingerprint(false, nil), cancel: cancel}
	w.attempt, w.owed, w.edited = a, false, false
	options := w.options
	options.OnEvent = func(event Event) {
		if ctx.Err() == nil {
			w.emit(event)
		}
	}
	r := p.newRun(options)
	r.background, r.deciding = true, &a.deciding
	w.work.Go(func() {
		defer cancel()
		var verdict *report.Verdict
		if err := guard(func() {
			w.flights.reconcile(ctx, p, options)
			verdict = r.verify(ctx)
		}); err != nil {
			verdict = report.Internal(err)
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		if ctx.Err() == nil {
			w.publish(ctx, r, verdict)
			w.attempt, w.verdict, w.ended = nil, verdict, true
			w.emit(Verified{verdict})
			w.wake()
		}
	})
}

// publish writes the verdict, unless a caller's still holds: that one was made
// with the caller's environment and flags, and is what its `hint` must find.
func (w *watcher) publish(ctx context.Context, r *run, verdict *report.Verdict) {
	p := r.project
	lock, err := p.out.lock(ctx, nil)
	if err != nil {
		return
	}
	defer func() { w.warn(lock.Release()) }()
	if w.called {
		// A blocked commit's verdict is of other content, so only an edit ends its turn.
		if last, err := p.lastVerdict(); err == nil && (last.PrivateCopy || last.InputsFingerprint == "") && !w.editedSinceCall ||
			err == nil && !r.views.current().isStale(last) {
			return
		}
	}
	w.called = false
	w.warn(p.out.record(verdict))
	r.tidy(verdict.Gates)
}
