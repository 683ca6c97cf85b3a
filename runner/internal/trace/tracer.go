//go:build linux && (amd64 || arm64)

package trace

import (
	"sync"

	"github.com/hyperfixer/hyperfixer/runner/internal/process"
)

// Tracer traces the commands of one gate.
type Tracer struct {
	mu       sync.Mutex
	record   func(Access)
	outcome  Outcome
	sessions []*session
}

// New returns a Tracer that calls record, one access at a time and before the
// kernel carries it out.
func New(record func(Access)) *Tracer { return &Tracer{record: record} }

// Available reports whether this process may trace its children. It may not
// under another tracer, as in WSL2, or where a container forbids it.
func Available() bool {
	available, _ := probe()
	return available
}

// Hindrance says why a command that starts with this program cannot be traced, or returns "".
func Hindrance(program string) string {
	if cause := hindrance(program); cause != "" {
		if _, confined := probe(); confined {
			return cause
		}
	}
	return ""
}

var probe = sync.OnceValues(func() (available, confined bool) {
	t := New(func(Access) {})
	done := make(chan struct{})
	process.OnDisposableThread(func() {
		t.Attach()
		close(done)
	})
	<-done
	available = !t.Finish().Refused
	return available, available && t.sessions[0].confined
})

// Attach traces the calling thread and every process that it starts. That cannot
// be undone, so the thread must be one that ends afterwards.
func (t *Tracer) Attach() {
	s, err := newSession(t)
	if err == nil {
		// Started first: once the filter is on, this thread needs it for any file.
		attached := make(chan bool)
		go s.serve(attached)
		err = s.attach()
		attached <- err == nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil {
		t.outcome.Refused = true
	} else {
		t.sessions = append(t.sessions, s)
	}
}

// Finish ends the trace, once the commands have ended.
func (t *Tracer) Finish() Outcome {
	for _, s := range t.sessions {
		s.finish()
	}
	return t.outcome
}

func (t *Tracer) note(change func(*Outcome)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.outcome)
}

func (t *Tracer) gap(what string) { t.note(func(o *Outcome) { o.Gap = what }) }
