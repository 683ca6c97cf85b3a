package hashing

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"sync"

	"github.com/zeebo/blake3"
)

const (
	// readSize holds most files whole, and fits a core's second-level cache.
	readSize = 256 << 10
	// shebangLimit is as much of a script's first line as Linux reads.
	shebangLimit = 256
	// chunkSize is how many entries of a large directory one worker takes at a time.
	chunkSize = 128
)

var (
	errSpecial  = errors.New("not a regular file")
	errChanging = errors.New("changed while it was read")
)

type reader struct {
	hasher *blake3.Hasher
	buffer []byte
}

var readers = sync.Pool{New: func() any { return &reader{blake3.New(), make([]byte, readSize)} }}

// refresh makes the members' entries current, or else records why it could not.
func (s *Snapshot) refresh(f *folder, h *handle, members []member) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for len(members) > 0 && (members[0].current || members[0].kind == directory) {
		members = members[1:]
	}
	if len(members) == 0 {
		return
	}
	dir, openErr := h.get()
	s.Each((len(members)+chunkSize-1)/chunkSize, func(chunk int) {
		learnt := false
		for i := chunk * chunkSize; i < min(len(members), (chunk+1)*chunkSize); i++ {
			m := &members[i]
			if m.current || m.kind == directory {
				continue
			}
			err := openErr
			watched := s.Monitor == nil || f.lone || s.Monitor.WatchFile(f.path, m.name)
			if err == nil && !s.unchanged(dir, m.entry) {
				err = s.read(f, dir, m.entry)
				learnt = learnt || m.vouched
			}
			if !f.lone && (!watched || m.linked || err != nil) {
				s.distrust(f.path, m.name)
			}
			if m.current = err == nil; err != nil {
				m.node = s.unreadable(join(f.directory(), m.name), err)
			}
		}
		if learnt {
			s.index().note(f)
		}
	})
}

func (s *Snapshot) unchanged(dir descriptor, e *entry) bool {
	if !e.vouched {
		return false
	}
	now, err := s.stamped(dir.stat(e.name))
	e.linked = now.linked
	return err == nil && now.stamp == e.stamp
}

// read takes the entry's digest from the disk.
func (s *Snapshot) read(f *folder, dir descriptor, e *entry) error {
	e.vouched, e.text = false, ""
	clock := s.clock()
	// On the clock's own filesystem, a write during the read shows in the times alone.
	var before, after status
	var err error
	if f.device != clock.device {
		if before, err = s.stamped(dir.stat(e.name)); err != nil {
			return err
		}
	}
	switch e.kind {
	case regular:
		after, err = s.readFile(f, dir, e)
	case symlink:
		if e.text, err = os.Readlink(join(f.directory(), e.name)); err == nil {
			after, err = s.stamped(dir.stat(e.name))
		}
	default:
		err = errSpecial
	}
	if err != nil {
		return err
	}
	if f.device != clock.device && before != after {
		return errChanging
	}
	e.stamp, e.vouched, e.linked = after.stamp, clock.vouches(after), after.linked
	return nil
}

// readFile sets the entry's digest and text, and returns the file's status after the last read.
func (s *Snapshot) readFile(f *folder, dir descriptor, e *entry) (status, error) {
	file, err := dir.open(e.name)
	if err != nil {
		return status{}, err
	}
	defer file.close()
	s.reads.Add(1)
	r := readers.Get().(*reader)
	defer readers.Put(r)
	r.hasher.Reset()
	for size := int64(0); s.ctx.Err() == nil; {
		n, err := file.read(r.buffer)
		if err != nil {
			return status{}, err
		}
		now, err := s.stamped(file.status())
		if err != nil || now.kind != regular {
			return now, cmp.Or(err, errSpecial)
		}
		data := r.buffer[:n]
		if e.name == ignoreFile {
			e.text += string(data)
		} else if size == 0 && now.executable() && bytes.HasPrefix(data, []byte("#!")) {
			line, _, _ := bytes.Cut(data[:min(n, shebangLimit)], []byte("\n"))
			e.text = string(line)
		}
		if int64(n) == now.size && holdsOwnPlace(f.directory(), e.name) {
			data = bytes.ReplaceAll(data, []byte(s.top), []byte{0})
		}
		_, _ = r.hasher.Write(data)
		switch size += int64(n); {
		case size == now.size:
			r.hasher.Sum(e.digest[:0])
			return now, nil
		case size > now.size || n == 0: // as under /proc, where a stamp says nothing of content
			return now, errChanging
		}
	}
	return status{}, s.ctx.Err()
}
