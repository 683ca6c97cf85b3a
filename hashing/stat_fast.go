//go:build linux && (amd64 || arm64)

package hashing

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// statAt is most of a cached run. Unlike unix.Fstatat it allocates nothing and
// does not tell the scheduler of the call, which saves a tenth of its cost.
func statAt(dir int, name string, st *unix.Stat_t) error {
	var terminated [128]byte
	if len(name) >= len(terminated) {
		return unix.Fstatat(dir, name, st, unix.AT_SYMLINK_NOFOLLOW)
	}
	copy(terminated[:], name)
	_, _, errno := unix.RawSyscall6(unix.SYS_NEWFSTATAT, uintptr(dir), uintptr(unsafe.Pointer(&terminated)),
		uintptr(unsafe.Pointer(st)), unix.AT_SYMLINK_NOFOLLOW, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}
