//go:build linux && (amd64 || arm64)

package trace

import (
	"errors"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// keeperDelay spares short commands the start of a keeper.
	keeperDelay = 200 * time.Millisecond
	// exitPatience is how long killed processes get to disappear before they count as daemons.
	exitPatience = 100 * time.Millisecond
	// threadPatience bounds the wait for the starting thread, whose command may be beyond killing.
	threadPatience = 2 * time.Second
)

// session is the trace of one command.
type session struct {
	*Tracer
	listener listener
	confined bool
	thread   int  // that started the command
	blind    bool // calls are released unseen
	signals  signalWatch
	// current lies in shared memory, so that a keeper can release the call that this process died on.
	current      *notification
	page         []byte
	memory, stop int
	buffer       [unix.PathMax]byte
	keeper       *keeper
	done         chan struct{}
}

func newSession(t *Tracer) (*session, error) {
	s := &session{Tracer: t, listener: -1, thread: unix.Gettid(), done: make(chan struct{})}
	var memoryErr, stopErr error
	s.memory, memoryErr = unix.MemfdCreate("hyperfixer-trace", unix.MFD_CLOEXEC)
	s.stop, stopErr = unix.Eventfd(0, unix.EFD_CLOEXEC)
	err := errors.Join(memoryErr, stopErr, unix.Ftruncate(s.memory, int64(unsafe.Sizeof(notification{}))))
	if err == nil {
		s.current, s.page, err = sharedNotification(s.memory)
	}
	if err != nil {
		s.close()
	}
	return s, err
}

func (s *session) attach() error {
	fd, confined, err := install()
	s.listener, s.confined = listener(fd), confined
	if err == nil {
		// Hands the processor straight over, in both directions. Older kernels are only slower.
		_ = unix.IoctlSetInt(fd, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	}
	return err
}

// serve answers calls until no process is left, or until it is stopped.
func (s *session) serve(attached <-chan bool) {
	defer close(s.done)
	if !<-attached {
		s.close()
		return
	}
	started := time.Now()
	for timeout := int(keeperDelay.Milliseconds()); ; {
		switch s.listener.next(s.current, s.stop, timeout) {
		case received:
			s.signals.received(s.current, s.thread)
			s.inspect(s.current)
			if !s.listener.release(s.current.id) {
				s.signals.lost()
			}
		case deserted:
			s.keeper.dismiss()
			return
		case stopped:
			s.gap("a process outlived the command")
			if s.keeper == nil {
				s.keeper = startKeeper(s.listener, s.memory)
			}
			s.keeper.takeOver()
			return
		case withdrawn, timedOut:
		}
		if timeout > 0 && time.Since(started) >= keeperDelay {
			s.keeper, timeout = startKeeper(s.listener, s.memory), -1
		}
	}
}

func (s *session) finish() {
	if !s.awaitDesertion() {
		_, _ = unix.Write(s.stop, []byte{1, 0, 0, 0, 0, 0, 0, 0})
		<-s.done
	}
	s.close()
	s.note(s.signals.report)
}

// awaitDesertion reports whether every traced process has gone. On a busy machine
// the starting thread and the server may be slow to end, and neither is a daemon.
func (s *session) awaitDesertion() bool {
	began := time.Now()
	for since := began; time.Since(since) < exitPatience && time.Since(began) < threadPatience; {
		threadLived := unix.Tgkill(unix.Getpid(), s.thread, 0) == nil
		select {
		case <-s.done:
			return true
		case <-time.After(exitPatience / 4):
		}
		if threadLived || s.listener.isDeserted() {
			since = time.Now()
		}
	}
	return false
}

func (s *session) close() {
	_ = unix.Munmap(s.page)
	for _, fd := range [...]int{int(s.listener), s.memory, s.stop} {
		if fd >= 0 {
			_ = unix.Close(fd)
		}
	}
}
