package notify

import (
	"slices"

	"golang.org/x/sys/unix"
)

// directory is a watched directory. They form a tree, so that forgetting one
// takes time in proportion to what lies below it.
type directory struct {
	path     string
	id       int32
	parent   *directory
	children map[*directory]struct{}
	files    []int32 // some may have ended, or moved elsewhere
}

// forget drops the watches at and below a directory whose path may now lead elsewhere.
func (m *Monitor) forget(d *directory) {
	if d == nil {
		return
	}
	for child := range d.children {
		m.forget(child)
	}
	for _, id := range append(d.files, d.id) {
		if m.watches[id] == d {
			m.unwatch(id)
		}
	}
	if delete(m.directories, d.path); d.parent != nil {
		delete(d.parent.children, d)
	}
}

func (m *Monitor) unwatch(id int32) {
	delete(m.watches, id)
	m.ending = append(m.ending, id)
}

// endWatches removes some of the forgotten watches from the kernel. Each one
// queues an event, so all at once could overflow the queue.
func (m *Monitor) endWatches() (more bool) {
	const atOnce = 1024
	batch := m.ending[:min(atOnce, len(m.ending))]
	for _, id := range batch {
		_, _ = unix.InotifyRmWatch(m.events, uint32(id))
	}
	m.ending = m.ending[len(batch):]
	return len(batch) > 0
}

// addFile makes a file's events the directory's.
func (m *Monitor) addFile(d *directory, id int32) {
	if len(d.files) == cap(d.files) {
		d.files = slices.DeleteFunc(d.files, func(id int32) bool { return m.watches[id] != d })
	}
	m.watches[id], d.files = d, append(d.files, id)
}
