package notify

import (
	"bytes"
	"encoding/binary"
	"errors"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// listen keeps the kernel's queue from overflowing between queries.
func (m *Monitor) listen() {
	defer close(m.ended)
	for {
		ready := [2]unix.PollFd{{Fd: int32(m.events), Events: unix.POLLIN}, {Fd: int32(m.stop), Events: unix.POLLIN}}
		if _, err := unix.Poll(ready[:], -1); ready[1].Revents != 0 || err != nil && !errors.Is(err, unix.EINTR) {
			return
		}
		m.mu.Lock()
		m.drain()
		m.mu.Unlock()
	}
}

// catchUp passes a barrier: events come in order, so once a new file's has
// come, so have those of every write before it.
func (m *Monitor) catchUp() {
	marker := m.scratch + "/barrier"
	_ = unix.Mknod(marker, unix.S_IFREG|0o600, 0)
	_ = unix.Unlink(marker)
	passed := m.drain()
	mounts := [1]unix.PollFd{{Fd: int32(m.mounts), Events: unix.POLLPRI}}
	_, err := unix.Poll(mounts[:], 0)
	identity := identityOf(m.top)
	if !passed { // the marker cannot be made, and the watcher must not wake itself over that
		m.changes.All = true
	}
	if err != nil || mounts[0].Revents&unix.POLLPRI != 0 || identity != m.identity {
		m.identity = identity
		m.startOver()
	}
}

// drain takes every queued event, and reports whether the barrier's was one.
func (m *Monitor) drain() (barrier bool) {
	for {
		n, err := unix.Read(m.events, m.buffer)
		if err != nil && !m.endWatches() {
			return barrier
		}
		for data := m.buffer[:max(n, 0)]; len(data) > 0; {
			id, mask := int32(binary.NativeEndian.Uint32(data)), binary.NativeEndian.Uint32(data[4:])
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(data[12:])
			if id == m.barrier {
				barrier = barrier || mask&unix.IN_CREATE != 0
			} else {
				m.handle(id, mask, string(bytes.TrimRight(data[unix.SizeofInotifyEvent:end], "\x00")))
			}
			data = data[end:]
		}
	}
}

func (m *Monitor) handle(id int32, mask uint32, name string) {
	switch d := m.watches[id]; {
	case mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT) != 0:
		m.startOver()
	case d == nil:
	case d.id != id:
		m.changes.Add(d.path, "", false)
		if mask&(unix.IN_IGNORED|unix.IN_MOVE_SELF) != 0 {
			m.unwatch(id)
		}
	case name == "": // the directory itself: moved, gone, or with other permissions
		m.changes.Add(filepath.Dir(d.path), filepath.Base(d.path), true)
		m.forget(d)
		m.add(d.path)
	default:
		path, isDir := d.path+"/"+name, mask&unix.IN_ISDIR != 0
		if m.changes.Add(d.path, name, isDir); isDir {
			m.forget(m.directories[path])
		}
		m.add(path)
	}
}

// startOver is for when events may have been missed.
func (m *Monitor) startOver() {
	m.forget(m.directories[m.top])
	m.changes.All = true
	m.add("")
}
