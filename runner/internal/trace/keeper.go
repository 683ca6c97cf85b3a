//go:build linux && (amd64 || arm64)

package trace

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// A process can never shed its filter, and without a listener each of its held
// calls fails. So a daemon that outlives its gate, or a run that is killed, needs
// someone to go on releasing them. That is a keeper: this same program, started
// under another name. It ends with the last such process.

const keeperName = "hyperfixer-trace-keeper"

// The descriptors that a keeper is given.
const (
	keeperListener = 3 + iota
	keeperMemory
	keeperLifeline
)

// In init, so that it also works in a program that embeds the engine.
func init() { //nolint:gochecknoinits // one comparison, unless this is a keeper
	if len(os.Args) == 1 && os.Args[0] == keeperName {
		keep()
		syscall.Exit(0)
	}
}

func keep() {
	// The lifeline is never written: it ends when the runner lets go or dies.
	for err := error(unix.EINTR); errors.Is(err, unix.EINTR); {
		_, err = unix.Read(keeperLifeline, make([]byte, 1))
	}
	l := listener(keeperListener)
	if last, _, err := sharedNotification(keeperMemory); err == nil {
		l.release(last.id)
	}
	for n := new(notification); ; {
		if woke := l.next(n, -1, -1); woke == received {
			l.release(n.id)
		} else if woke == deserted {
			return
		}
	}
}

type keeper struct{ pid, lifeline int }

// startKeeper returns nil if it cannot.
func startKeeper(l listener, memory int) *keeper {
	var pipe [2]int
	if unix.Pipe2(pipe[:], unix.O_CLOEXEC) != nil {
		return nil
	}
	defer unix.Close(pipe[0])
	const closed = ^uintptr(0)
	pid, err := syscall.ForkExec("/proc/self/exe", []string{keeperName}, &syscall.ProcAttr{
		Dir:   "/",
		Files: []uintptr{closed, closed, closed, uintptr(l), uintptr(memory), uintptr(pipe[0])},
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		_ = unix.Close(pipe[1])
		return nil
	}
	return &keeper{pid, pipe[1]}
}

// takeOver has the keeper answer from now on.
func (k *keeper) takeOver() {
	if k != nil {
		_ = unix.Close(k.lifeline)
		go k.reap()
	}
}

// dismiss ends a keeper that was not needed.
func (k *keeper) dismiss() {
	if k != nil {
		_ = unix.Kill(k.pid, unix.SIGKILL)
		_ = unix.Close(k.lifeline)
		k.reap()
	}
}

func (k *keeper) reap() {
	for err := error(unix.EINTR); errors.Is(err, unix.EINTR); {
		_, err = unix.Wait4(k.pid, nil, 0, nil)
	}
}
