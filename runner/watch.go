package runner

import (
	"context"
	"errors"
	"os"
	"path"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/runner/internal/notify"
	"github.com/hyperfixer/hyperfixer/runner/internal/trace"
	"github.com/hyperfixer/hyperfixer/runner/internal/wire"
)

const (
	// quietTime ends a burst of edits, and longestBurst one that never goes quiet.
	quietTime    = 25 * time.Millisecond
	longestBurst = time.Second
	// pollEvery is how often the tree is swept where changes go unheard.
	pollEvery = time.Second
)

// resident is what the runs of a watched project share.
type resident struct {
	ctx     context.Context // the watcher's: a snapshot is inherited, so it must not end with one run
	scanner *hashing.Scanner
	flights *flights
	shelf   atomic.Pointer[shelf]

	writing sync.Mutex
	written map[string]bool // by the gates, as far as they are traced
	// untraced is set once a gate has run whose writes are not known.
	untraced atomic.Bool
}

// noteAccess lets the watcher tell what gates write from what the user does.
func (r *resident) noteAccess(a trace.Access) {
	if r != nil && (a.Op == trace.Write || a.Op == trace.Update || a.Op == trace.MakeDirectory) {
		r.writing.Lock()
		defer r.writing.Unlock()
		r.written[path.Clean(a.Path)] = true
	}
}

// watcher keeps one project verified, and answers for it.
type watcher struct {
	resident
	first         *Project
	options       Options
	circumstances string
	listener      *wire.Listener
	monitor       *notify.Monitor
	work          sync.WaitGroup
	nudge         chan struct{} // a run or a caller has ended
	events        *backlog

	mu      sync.Mutex
	callers int
	served  map[context.Context]chan struct{} // each is closed when that caller's run has ended
	attempt *attempt                          // the run that the watcher started by itself
	pursuit
}

// Watch verifies the project at once and after each burst of edits, until ctx
// ends, and reports each verdict as a Verified event. Meanwhile Run and Last in
// this checkout are answered from what it knows, in any process of this user's.
func (p *Project) Watch(ctx context.Context, options Options) error {
	if options.Fix || options.verifiesRevision() {
		return errors.New("watch verifies the working tree, and does not fix it")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	listener, err := wire.Listen()
	if err != nil {
		return err
	}
	w := &watcher{first: p, options: options, circumstances: wire.Circumstances(), listener: listener}
	w.nudge, w.served = make(chan struct{}, 1), map[context.Context]chan struct{}{}
	if w.monitor, err = notify.New(p.top(), listener.Dir); err != nil {
		return errors.Join(err, listener.Close())
	}
	defer w.monitor.Close()
	scanner := p.scanner()
	scanner.Monitor = w.monitor
	w.resident = resident{ctx: ctx, scanner: scanner, flights: &flights{ctx: ctx, byGate: map[string]*flight{}}, written: map[string]bool{}}

	w.events = newBacklog(options.OnEvent)
	defer w.events.close()
	w.work.Go(func() { w.accept(ctx) })
	err = w.loop(ctx)
	stop()
	_ = listener.Close()
	w.work.Wait()
	return err
}

func (w *watcher) loop(ctx context.Context) error {
	for {
		if err := w.announce(); err != nil {
			return err
		}
		var again bool
		w.warn(guard(func() { again = w.pursue(ctx) }))
		var poll <-chan time.Time
		if again || w.monitor.Deaf() {
			poll = time.After(pollEvery)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-w.monitor.Wake():
			w.awaitQuiet(ctx)
		case <-w.nudge:
		case <-poll:
		}
	}
}

// announce also follows a clean of the tree, which takes the note and the verdict with it.
func (w *watcher) announce() error {
	if !exists(w.first.Root) {
		return errors.New(w.first.Root + " is gone")
	}
	if err := w.first.out.create(); err != nil {
		return err
	}
	anew, err := w.listener.Announce(w.first.out.join(watchName))
	if anew {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.pursuit = pursuit{owed: true}
	}
	return err
}

func (w *watcher) awaitQuiet(ctx context.Context) {
	for end := time.After(longestBurst); ; {
		select {
		case <-w.monitor.Wake():
		case <-time.After(quietTime):
			return
		case <-end:
			return
		case <-ctx.Done():
			return
		}
	}
}

// adopt makes a newly loaded project the watcher's, if it is in the same places.
func (w *watcher) adopt(p *Project) bool {
	if p.Root != w.first.Root || p.out != w.first.out || p.cacheDir != w.first.cacheDir || p.top() != w.first.top() {
		return false
	}
	p.resident = &w.resident
	return true
}

// giveWay stops the watcher's own run, and keeps it from starting one until resume is called.
func (w *watcher) giveWay() (resume func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.callers++
	w.supersede()
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		// Edits up to here are in the caller's verdict, but not yet in the watcher's.
		w.owed = w.userHasEdited() || w.owed
		w.called, w.editedSinceCall = true, false
		if w.callers--; w.owed {
			w.wake()
		}
	}
}

func (w *watcher) wake() {
	select {
	case w.nudge <- struct{}{}:
	default:
	}
}

func (w *watcher) emit(event Event) { w.events.add(event) }

func (w *watcher) warn(err error) {
	if err != nil {
		w.emit(Warning{err})
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
