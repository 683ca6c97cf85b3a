package hashing

import (
	"bytes"
	"errors"
	"io"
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
			if err == nil && !s.unchanged(dir, m.entry) {
				err = s.read(f, dir, m.entry)
				learnt = learnt || m.vouched
			}
			if m.current = err == nil; err != nil {
				m.node = s.unreadable(join(f.path, m.name), err)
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
	return err == nil && now.stamp == e.stamp
}

// read takes the entry's digest from the disk.
func (s *Snapshot) read(f *folder, dir descriptor, e *entry) error {
	e.vouched, e.text = false, ""
	clock := s.clock()
	var before, after status
	var err error
	switch e.kind {
	case regular:
		before, after, err = s.readFile(dir, e)
	case symlink:
		var errs [3]error
		before, errs[0] = s.stamped(dir.stat(e.name))
		e.text, errs[1] = os.Readlink(join(f.path, e.name))
		after, errs[2] = s.stamped(dir.stat(e.name))
		err = errors.Join(errs[:]...)
	default:
		err = errSpecial
	}
	if err != nil {
		return err
	}
	if before != after {
		return errChanging
	}
	e.stamp, e.vouched = after.stamp, clock.vouches(after)
	return nil
}

func (s *Snapshot) readFile(dir descriptor, e *entry) (before, after status, err error) {
	file, err := dir.open(e.name)
	if err != nil {
		return before, after, err
	}
	defer file.close()
	if before, err = s.stamped(file.status()); err != nil {
		return before, after, err
	}
	if before.kind != regular {
		return before, after, errSpecial
	}
	s.reads.Add(1)
	size, err := s.hash(file, e, before)
	if err != nil {
		return before, after, err
	}
	after, err = s.stamped(file.status())
	if size != after.size { // as under /proc, where a stamp says nothing of content
		err = errChanging
	}
	return before, after, err
}

// hash sets the entry's digest and text, and returns the size of what it read.
func (s *Snapshot) hash(file descriptor, e *entry, expected status) (size int64, err error) {
	r := readers.Get().(*reader)
	defer readers.Put(r)
	r.hasher.Reset()
	for s.ctx.Err() == nil {
		n, err := file.read(r.buffer)
		if err != nil && !errors.Is(err, io.EOF) {
			return size, err
		}
		data := r.buffer[:n]
		if e.name == ignoreFile {
			e.text += string(data)
		} else if size == 0 && expected.executable() && bytes.HasPrefix(data, []byte("#!")) {
			line, _, _ := bytes.Cut(data[:min(n, shebangLimit)], []byte("\n"))
			e.text = string(line)
		}
		_, _ = r.hasher.Write(data)
		// A short read that ends where stat said saves the read that would return nothing.
		if size += int64(n); n == 0 || n < readSize && size == expected.size {
			r.hasher.Sum(e.digest[:0])
			return size, nil
		}
	}
	return size, s.ctx.Err()
}
