//go:build linux && (amd64 || arm64)

package trace

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Offsets in struct seccomp_data. Both architectures are little-endian.
const (
	numberOffset = 0
	archOffset   = 4
	argsOffset   = 16
)

// x32Bit marks the calls of amd64's 32-bit ABI.
const x32Bit = 0x40000000

type program []unix.SockFilter

func load(offset uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

func answer(action uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}
}

// when appends a body that runs if the loaded word passes the test. The body must end in an answer.
func (p program) when(test uint16, value uint32, body ...unix.SockFilter) program {
	return append(append(p, unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: uint8(len(body))}), body...)
}

// newFilter holds the calls in the table, and enough of a 32-bit program's to notice it.
func newFilter() program {
	allow, hold := answer(unix.SECCOMP_RET_ALLOW), answer(unix.SECCOMP_RET_USER_NOTIF)
	native := program{load(numberOffset)}.when(unix.BPF_JGE, x32Bit, hold)
	for _, c := range calls() {
		body := program{hold}
		switch c.number {
		case unix.SYS_NEWFSTATAT, unix.SYS_STATX:
			// This is how libraries spell fstat, which names no path.
			body = append(program{load(argsOffset + 8*uint32(c.flags))}.when(unix.BPF_JSET, unix.AT_EMPTY_PATH, allow), hold)
		case unix.SYS_EXECVE, unix.SYS_CHDIR:
			body = append(spareOwnStart(allow), hold)
		}
		native = native.when(unix.BPF_JEQ, c.number, body...)
	}
	p := append(program{load(archOffset)}.when(unix.BPF_JEQ, nativeArch, append(native, allow)...), load(numberOffset))
	for _, number := range foreignCalls {
		p = p.when(unix.BPF_JEQ, number, hold)
	}
	return append(p, allow)
}

// spareOwnStart lets through the chdir and execve that start the command. Go waits
// for them in a way that a garbage collection cannot interrupt, while that collection
// would stop the goroutine that has to answer. They are known by their paths, which
// lie in this process's heap, at an address that Go picks at random.
func spareOwnStart(allow unix.SockFilter) program {
	region := uint32(uintptr(unsafe.Pointer(heapProbe())) >> 32)
	p := program{load(argsOffset + 4)}
	for _, near := range [...]uint32{region - 1, region, region + 1} {
		p = p.when(unix.BPF_JEQ, near, allow)
	}
	return p
}

//go:noinline
func heapProbe() *[64]byte { return new([64]byte) }

// install puts the filter on the calling thread, and returns its listener.
// confined is set if the price was that set-user-ID programs gain nothing.
func install() (listener int, confined bool, err error) {
	filter := newFilter()
	listener, err = seccomp(filter)
	if errors.Is(err, unix.EACCES) {
		if err = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err == nil {
			listener, err = seccomp(filter)
		}
		confined = true
	}
	return listener, confined, err
}

func seccomp(filter program) (int, error) {
	// Before 5.9 a listener is not told when its last process has gone.
	var name unix.Utsname
	var major, minor int
	_ = unix.Uname(&name)
	if _, _ = fmt.Sscanf(unix.ByteSliceToString(name.Release[:]), "%d.%d", &major, &minor); major*100+minor < 509 {
		return -1, errors.ErrUnsupported
	}
	flags := uintptr(unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW)
	if major*100+minor >= 519 { // a signal then waits for a call that the tracer has taken up
		flags |= unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
	}
	header := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&header)))
	runtime.KeepAlive(filter)
	if errno != 0 {
		return -1, errno
	}
	return int(listener), nil
}
