//go:build linux && (amd64 || arm64)

package trace

import (
	"sync"

	"golang.org/x/sys/unix"
)

// form says how a call's arguments are read.
type form uint8

const (
	plainForm   form = iota
	openForm         // flags are open's
	openHowForm      // flags points to a struct open_how
	atForm           // flags may hold AT_SYMLINK_NOFOLLOW
	renameForm       // a second directory and path follow the first
	linkForm         // likewise, but the first is only read
	listForm         // only a descriptor
	ringForm
	seccompForm
	rootForm // changes what paths mean
	mountForm
)

// none stands for an argument that a call does not have.
const none = -1

// call is a system call that is held. dir, path and flags are the places of its arguments.
type call struct {
	number           uint32
	form             form
	op               Op
	follow           bool
	dir, path, flags int
}

var calls = sync.OnceValue(func() []call {
	return append([]call{
		{unix.SYS_OPENAT, openForm, Read, true, 0, 1, 2},
		{unix.SYS_NEWFSTATAT, atForm, Probe, true, 0, 1, 3},
		{unix.SYS_STATX, atForm, Probe, true, 0, 1, 2},
		{unix.SYS_GETDENTS64, listForm, List, true, 0, none, none},
		{unix.SYS_READLINKAT, plainForm, Probe, false, 0, 1, none},
		{unix.SYS_FACCESSAT, plainForm, Probe, true, 0, 1, none},
		{unix.SYS_FACCESSAT2, atForm, Probe, true, 0, 1, 3},
		{unix.SYS_OPENAT2, openHowForm, Read, true, 0, 1, 2},
		{unix.SYS_EXECVE, plainForm, Execute, true, none, 0, none},
		{unix.SYS_EXECVEAT, plainForm, Execute, true, 0, 1, none},
		{unix.SYS_MKDIRAT, plainForm, MakeDirectory, false, 0, 1, none},
		{unix.SYS_UNLINKAT, plainForm, Write, false, 0, 1, none},
		{unix.SYS_MKNODAT, plainForm, Write, false, 0, 1, none},
		{unix.SYS_SYMLINKAT, plainForm, Write, false, 1, 2, none},
		{unix.SYS_LINKAT, linkForm, Probe, false, 0, 1, none},
		{unix.SYS_CHDIR, plainForm, Probe, true, none, 0, none},
		{unix.SYS_TRUNCATE, plainForm, Write, true, none, 0, none},
		{unix.SYS_RENAMEAT, renameForm, Update, false, 0, 1, none},
		{unix.SYS_RENAMEAT2, renameForm, Update, false, 0, 1, none},
		{number: unix.SYS_IO_URING_SETUP, form: ringForm},
		{number: unix.SYS_SECCOMP, form: seccompForm},
		{number: unix.SYS_CHROOT, form: rootForm},
		{number: unix.SYS_PIVOT_ROOT, form: rootForm},
		{number: unix.SYS_MOUNT, form: mountForm},
		{number: unix.SYS_SETNS, form: rootForm},
	}, olderCalls()...)
})

// openOp says what an open with these flags does.
func openOp(flags uint64) Op {
	switch {
	case flags&(unix.O_PATH|unix.O_DIRECTORY) != 0: // O_TMPFILE has this bit too
		return Probe
	case flags&unix.O_TRUNC != 0 || flags&unix.O_ACCMODE == unix.O_WRONLY:
		return Write
	case flags&unix.O_CREAT != 0 || flags&unix.O_ACCMODE == unix.O_RDWR:
		return Update
	}
	return Read
}
