package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/report"
)

var errMoved = errors.New("the working tree changed during the run, so a private copy is verified instead")

// verifyInPlace returns nil unless the working tree holds the revision. It looks
// up the cache while git finds that out, but until then it starts no command,
// restores no output and shows nothing.
func (r *run) verifyInPlace(ctx context.Context, inspect func() (*revision, error)) *report.Verdict {
	p, started := r.project, time.Now()
	if !p.configIsCurrent() {
		return nil
	}
	attempt, abandon := context.WithCancel(ctx)
	defer abandon()
	events := &heldEvents{to: r.emit}
	admitted := sync.OnceValue(func() bool {
		if rev, err := inspect(); err != nil || !rev.inPlace {
			abandon()
			return false
		}
		events.release()
		return true
	})
	go admitted()
	if slices.ContainsFunc(p.Config.Graph.Gates(), func(g *graph.Gate) bool { return len(g.Outputs) > 0 }) && !admitted() {
		return nil
	}
	options := r.Options
	options.OnEvent = events.add
	here, ran := p.newRun(options), false
	here.admit = func() { ran = admitted() }
	verdict := here.verify(attempt)
	if !admitted() {
		return nil
	}
	if rev, _ := inspect(); ran && ctx.Err() == nil && !rev.heldSince(ctx, p.repo, started) {
		r.warn(errMoved)
		return nil
	}
	return verdict
}

// heldEvents passes events on once it is released.
type heldEvents struct {
	to func(Event)

	mu       sync.Mutex
	held     []Event
	released bool
}

func (h *heldEvents) add(event Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.released {
		h.to(event)
	} else {
		h.held = append(h.held, event)
	}
}

func (h *heldEvents) release() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, event := range h.held {
		h.to(event)
	}
	h.held, h.released = nil, true
}
