//go:build unix && !linux

package hashing

import "golang.org/x/sys/unix"

const (
	searchOnly     = 0
	keepAccessTime = 0
)

func statAt(dir int, name string, st *unix.Stat_t) error {
	return unix.Fstatat(dir, name, st, unix.AT_SYMLINK_NOFOLLOW)
}
