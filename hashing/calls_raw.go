//go:build linux && (amd64 || arm64)

package hashing

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// These calls are most of a cached run. Unlike package unix's they allocate
// nothing and do not tell the scheduler, which saves a tenth of their cost.

// cString holds all but the longest paths.
type cString [256]byte

func (c *cString) set(text string) (fits bool) { return copy(c[:], text) < len(c) }

func statAt(dir int, name string, st *unix.Stat_t) error {
	var path cString
	if !path.set(name) {
		return unix.Fstatat(dir, name, st, unix.AT_SYMLINK_NOFOLLOW)
	}
	_, _, errno := unix.RawSyscall6(unix.SYS_NEWFSTATAT, uintptr(dir), uintptr(unsafe.Pointer(&path)),
		uintptr(unsafe.Pointer(st)), unix.AT_SYMLINK_NOFOLLOW, 0, 0)
	return errorOf(errno)
}

func statOpen(fd int, st *unix.Stat_t) error {
	_, _, errno := unix.RawSyscall(unix.SYS_FSTAT, uintptr(fd), uintptr(unsafe.Pointer(st)), 0)
	return errorOf(errno)
}

func openOnce(dir int, name string, flags int) (int, error) {
	var path cString
	if !path.set(name) {
		return unix.Openat(dir, name, flags, 0)
	}
	fd, _, errno := unix.RawSyscall6(unix.SYS_OPENAT, uintptr(dir), uintptr(unsafe.Pointer(&path)), uintptr(flags), 0, 0, 0)
	return int(fd), errorOf(errno)
}

func (d descriptor) close() { _, _, _ = unix.RawSyscall(unix.SYS_CLOSE, uintptr(d), 0, 0) }

func errorOf(errno unix.Errno) error {
	if errno != 0 {
		return errno
	}
	return nil
}
