package process

import "golang.org/x/sys/unix"

// tether has the kernel kill a process group if this process dies, as the
// parent-death signal reaches only the leader. It is a pipe that we alone hold:
// when one end closes, the other's owner is signalled. Either may close first.
type tether []int

// newTether returns nil if the system refuses; the leader still dies with us.
func newTether(group int) tether {
	ends := make(tether, 2)
	if unix.Pipe2(ends, unix.O_CLOEXEC) != nil {
		return nil
	}
	ends.set(unix.F_SETSIG, int(unix.SIGKILL))
	ends.set(unix.F_SETOWN, -group)
	ends.set(unix.F_SETFL, unix.O_ASYNC)
	return ends
}

func (t tether) set(command, value int) {
	for _, end := range t {
		_, _ = unix.FcntlInt(uintptr(end), command, value)
	}
}

// untie closes the pipe without a signal.
func (t tether) untie() {
	t.set(unix.F_SETOWN, 0)
	for _, end := range t {
		_ = unix.Close(end)
	}
}
