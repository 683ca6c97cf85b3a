// Package notify hears of changes below a directory.
package notify

import "sync"

// maxTouched bounds the paths that are remembered; past it, "" stands for the rest.
const maxTouched = 10_000

// news is the paths that have changed, and a signal that there are some.
type news struct {
	mu      sync.Mutex
	touched map[string]bool
	wake    chan struct{}
}

func newNews() news { return news{touched: map[string]bool{}, wake: make(chan struct{}, 1)} }

// Wake is ready once something has changed.
func (n *news) Wake() <-chan struct{} { return n.wake }

func (n *news) add(path string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.touched) >= maxTouched {
		path = ""
	}
	n.touched[path] = true
	select {
	case n.wake <- struct{}{}:
	default:
	}
}

func (n *news) take() map[string]bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	touched := n.touched
	n.touched = map[string]bool{}
	return touched
}
