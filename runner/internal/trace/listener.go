//go:build linux && (amd64 || arm64)

package trace

import (
	"errors"
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// notification is struct seccomp_notif: a call that is held.
type notification struct {
	id          uint64
	thread      uint32
	_           uint32
	number      uint32
	arch        uint32
	instruction uint64
	args        [6]uint64
}

// listener is the descriptor on which held calls arrive.
type listener int

// wake says why next returned.
type wake int

const (
	received  wake = iota
	withdrawn      // its thread died, or took a signal
	deserted       // no process has the filter any more
	stopped
	timedOut
)

// next waits for a call, or for the stop descriptor, for some milliseconds or (-1) for ever.
func (l listener) next(n *notification, stop, timeout int) wake {
	events := [2]unix.PollFd{{Fd: int32(l), Events: unix.POLLIN}, {Fd: int32(stop), Events: unix.POLLIN}}
	ready, err := pollBriefly(&events)
	if ready == 0 {
		ready, err = unix.Poll(events[:], timeout)
	}
	switch {
	case errors.Is(err, unix.EINTR):
		return withdrawn
	case events[1].Revents != 0:
		return stopped
	case ready == 0:
		return timedOut
	case events[0].Revents&unix.POLLIN == 0:
		return deserted
	}
	*n = notification{}
	// This cannot block: a call that was withdrawn since the poll is an error.
	if _, _, errno := unix.RawSyscall(unix.SYS_IOCTL, uintptr(l), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(n))); errno != 0 {
		return withdrawn
	}
	return received
}

// briefPollers counts the goroutines in pollBriefly.
var briefPollers atomic.Int32

// pollBriefly waits for the next call of a burst without telling Go's scheduler, whose
// monitor would otherwise wake, and take the processor away, for nearly every call.
// One processor always stays free, and a collection's signal ends the wait.
func pollBriefly(events *[2]unix.PollFd) (ready int, err error) {
	defer briefPollers.Add(-1)
	if briefPollers.Add(1) >= int32(runtime.GOMAXPROCS(0)) {
		return 0, nil
	}
	limit := unix.NsecToTimespec(int64(5 * time.Millisecond))
	n, _, errno := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(events)), uintptr(len(events)), uintptr(unsafe.Pointer(&limit)), 0, 0, 0)
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}

func (l listener) isDeserted() bool {
	events := [1]unix.PollFd{{Fd: int32(l)}}
	_, _ = unix.Poll(events[:], 0)
	return events[0].Revents&unix.POLLHUP != 0
}

// release lets a held call go on, unchanged. It reports whether the call was still waiting.
func (l listener) release(id uint64) bool {
	response := struct {
		id    uint64
		_     int64
		_     int32
		flags uint32
	}{id: id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	for {
		_, _, errno := unix.RawSyscall(unix.SYS_IOCTL, uintptr(l), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&response)))
		if errno != unix.EINTR {
			return errno == 0
		}
	}
}

// sharedNotification maps a notification that two processes can see.
func sharedNotification(memory int) (*notification, []byte, error) {
	page, err := unix.Mmap(memory, 0, int(unsafe.Sizeof(notification{})), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, nil, err
	}
	return (*notification)(unsafe.Pointer(&page[0])), page, nil
}
