package hashing

import "golang.org/x/sys/unix"

const (
	searchOnly = unix.O_PATH
	// The first read of a new file would otherwise write its inode.
	keepAccessTime = unix.O_NOATIME
)

func statAt(dir int, name string, st *unix.Stat_t) error {
	return unix.Fstatat(dir, name, st, unix.AT_SYMLINK_NOFOLLOW)
}
