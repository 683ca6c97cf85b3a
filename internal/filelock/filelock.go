// Package filelock gives one holder at a time a lock on a file. The kernel
// keeps the lock, so it ends with its process and is never stale.
package filelock

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"
)

// ErrHeld reports that someone else, perhaps in this process, has the lock.
var ErrHeld = errors.New("lock is held")

// A blocking lock call cannot be cancelled, so Acquire polls: quickly at
// first, since most holders are done within milliseconds.
const (
	firstPause   = 200 * time.Microsecond
	longestPause = 4 * time.Millisecond
)

// Lock is a held lock. Child processes do not inherit it.
type Lock struct {
	file  *os.File
	named bool
}

// Try takes the lock or returns ErrHeld. It creates the file, but not its folder.
func Try(path string) (*Lock, error) {
	for {
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		if err := lock(file); err != nil {
			_ = file.Close()
			return nil, &fs.PathError{Op: "lock", Path: path, Err: err}
		}
		// A lock on a file that was deleted meanwhile would exclude nobody.
		current, err := isAt(file, path)
		if current {
			return &Lock{file: file}, nil
		}
		_ = file.Close()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
}

func isAt(file *os.File, path string) (bool, error) {
	opened, err := file.Stat()
	if err != nil {
		return false, err
	}
	named, err := os.Stat(path)
	return err == nil && os.SameFile(opened, named), err
}

// Acquire waits for the lock. It tries at least once; if ctx ends first, the
// error is both ErrHeld and the context's.
func Acquire(ctx context.Context, path string) (*Lock, error) {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		held, err := Try(path)
		if !errors.Is(err, ErrHeld) {
			return held, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("%w: %w", err, ctx.Err())
		case <-time.After(pause):
		}
	}
}

// Release gives the lock up. Releasing it again does nothing.
func (l *Lock) Release() error {
	if l.file == nil {
		return nil
	}
	if l.named {
		l.SetOwner(0)
	}
	// Closing is not enough: a child between fork and exec shares the descriptor.
	err := errors.Join(unlock(l.file), l.file.Close())
	l.file = nil
	return err
}

// ownerSize is the fixed width of the pid's line, so that one write replaces it.
const ownerSize = 11

// SetOwner records pid for Owner until Release. The pid only serves messages,
// so a failure to write it is ignored.
func (l *Lock) SetOwner(pid int) {
	l.named = true
	_, _ = l.file.WriteAt(fmt.Appendf(nil, "%-*d\n", ownerSize-1, pid), 0)
}

// Owner returns the pid recorded in the lock file, or 0 if there is none. It
// means something only while the lock is held.
func Owner(path string) int {
	data, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(data), "\n")
	pid, err := strconv.Atoi(strings.TrimSpace(line))
	if err != nil {
		return 0
	}
	return max(pid, 0)
}
