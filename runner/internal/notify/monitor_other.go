//go:build !linux

package notify

import (
	"sync/atomic"

	"github.com/fsnotify/fsnotify"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// Monitor is a hashing.Monitor that promises nothing: here events come with no
// order that a query could wait for, so they only trigger runs.
type Monitor struct {
	news
	top     string
	watcher *fsnotify.Watcher
	deaf    atomic.Bool
}

// New returns a Monitor of the directories below top.
func New(top, _ string) (*Monitor, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	m := &Monitor{news: newNews(), top: top, watcher: watcher}
	go func() {
		for event := range watcher.Events {
			m.add(event.Name)
		}
	}()
	go func() {
		for range watcher.Errors {
			m.add("")
		}
	}()
	return m, nil
}

// WatchDirectory has the directory's changes trigger runs.
func (m *Monitor) WatchDirectory(dir string) bool {
	if paths.Within(m.top, dir) && m.watcher.Add(dir) != nil {
		m.deaf.Store(true)
	}
	return false
}

// WatchFile promises nothing.
func (*Monitor) WatchFile(_, _ string) bool { return false }

// Changes says that anything may have changed.
func (*Monitor) Changes() hashing.Changes { return hashing.Changes{All: true} }

// Touched returns the paths that have changed since it was last called.
func (m *Monitor) Touched() map[string]bool { return m.take() }

// Deaf reports whether some directory's changes go unheard.
func (m *Monitor) Deaf() bool { return m.deaf.Load() }

// Close ends the Monitor.
func (m *Monitor) Close() { _ = m.watcher.Close() }
