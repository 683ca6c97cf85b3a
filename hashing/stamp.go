package hashing

import (
	"os"
	"path/filepath"
	"time"

	"github.com/hyperfixer/hyperfixer/internal/atomicfile"
)

// kind is the type of a directory entry.
type kind byte

const (
	regular   kind = 'f'
	directory kind = 'd'
	symlink   kind = 'l'
	special   kind = 's' // a FIFO, socket or device
)

// stamp is what stat says of a file. A write changes it, unless the write
// falls in the same tick of the filesystem's clock as the one before.
type stamp struct {
	size, mtime, ctime int64
	inode              uint64
	permissions        uint16
	kind               kind
}

func (s stamp) executable() bool { return s.permissions&0o100 != 0 }

// status is a stamp and its device, which is not kept: a reboot may renumber it.
type status struct {
	stamp
	device uint64
	linked bool // it has another name, through which it may be written
}

// foreignMargin covers the tick of another filesystem than the clock's. FAT's
// two seconds are the coarsest in use.
const foreignMargin = 3 * time.Second

// clock is a moment as a filesystem would record it. The zero clock vouches for nothing.
type clock struct {
	now    int64
	device uint64
}

// readClock asks the index's filesystem for the time, by making a file in it.
func (s *Scanner) readClock() clock {
	file, err := os.Create(atomicfile.TempName(filepath.Join(filepath.Dir(s.Index), "clock")))
	if err != nil {
		return clock{}
	}
	defer os.Remove(file.Name())
	defer file.Close()
	made, err := s.stamped(statPath(file.Name()))
	if err != nil {
		return clock{}
	}
	return clock{now: made.mtime, device: made.device}
}

// vouches reports whether every write after the clock was read must change the stamp.
func (c clock) vouches(s status) bool {
	limit := c.now
	if s.device != c.device {
		limit -= int64(foreignMargin)
	}
	return stampsShowWrites && c.now != 0 && s.mtime < limit && s.ctime < limit
}

// stamped passes on the result of a stat.
func (s *Scanner) stamped(st status, err error) (status, error) {
	if s.restamp == nil {
		return st, err
	}
	changed := st
	s.restamp(&changed.stamp)
	return changed, err
}
