// Package wire is the socket between a watcher and its callers.
package wire

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/hyperfixer/hyperfixer/internal/atomicfile"
	"github.com/hyperfixer/hyperfixer/internal/filelock"
)

// ErrNoWatcher is Dial's error where none is running.
var ErrNoWatcher = errors.New("no watcher")

// Listener is a socket in a directory that only this user can enter. It lies
// outside the project, whose path may be too long for a socket's.
type Listener struct {
	net.Listener
	// Dir is the watcher's to use.
	Dir  string
	lock *filelock.Lock
	note string
}

// Listen makes the socket.
func Listen() (*Listener, error) {
	dir, err := os.MkdirTemp(socketHome(), "hyperfixer-watch-")
	if err != nil {
		return nil, err
	}
	socket, err := net.Listen("unix", filepath.Join(dir, "socket"))
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return &Listener{Listener: socket, Dir: dir}, nil
}

// Announce leaves the socket's path in a note for callers to find, if it is not
// there already, and reports whether it had to. One watcher can hold a note.
func (l *Listener) Announce(note string) (bool, error) {
	noted, _ := os.ReadFile(note)
	if string(noted) == l.Addr().String() {
		return false, nil
	}
	if l.lock != nil {
		_ = l.lock.Release()
	}
	var err error
	if l.lock, err = filelock.Try(note + ".lock"); errors.Is(err, filelock.ErrHeld) {
		return false, fmt.Errorf("another hyperfixer watch is running here (pid %d)", filelock.Owner(note+".lock"))
	} else if err != nil {
		return false, err
	}
	l.lock.SetOwner(os.Getpid())
	l.note = note
	clearRemains(string(noted))
	return true, atomicfile.Write(note, []byte(l.Addr().String()))
}

// clearRemains removes a killed watcher's socket. A live one's note may have come with a copy of its checkout.
func clearRemains(socket string) {
	if !isPrivate(filepath.Dir(socket)) {
		return
	}
	if conn, err := net.Dial("unix", socket); err == nil {
		_ = conn.Close()
	} else if errors.Is(err, syscall.ECONNREFUSED) {
		_ = os.RemoveAll(filepath.Dir(socket))
	}
}

// Close removes the note and the socket.
func (l *Listener) Close() error {
	if l.lock != nil {
		_ = os.Remove(l.note)
		_ = l.lock.Release()
	}
	return errors.Join(l.Listener.Close(), os.RemoveAll(l.Dir))
}

// Dial connects to the watcher that left the note. A caller sends its whole
// environment, so it trusts no socket that another user could have made.
func Dial(note string, patience time.Duration) (net.Conn, error) {
	path, err := os.ReadFile(note)
	if err != nil || !isPrivate(filepath.Dir(string(path))) {
		return nil, ErrNoWatcher
	}
	conn, err := net.DialTimeout("unix", string(path), patience)
	if err != nil {
		return nil, ErrNoWatcher
	}
	return conn, nil
}
