//go:build unix && !(linux && (amd64 || arm64))

package hashing

import "golang.org/x/sys/unix"

func statAt(dir int, name string, st *unix.Stat_t) error {
	return unix.Fstatat(dir, name, st, unix.AT_SYMLINK_NOFOLLOW)
}

func statOpen(fd int, st *unix.Stat_t) error { return unix.Fstat(fd, st) }

func openOnce(dir int, name string, flags int) (int, error) { return unix.Openat(dir, name, flags, 0) }

func (d descriptor) close() { _ = unix.Close(int(d)) }
