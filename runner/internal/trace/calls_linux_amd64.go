package trace

import "golang.org/x/sys/unix"

const nativeArch = unix.AUDIT_ARCH_X86_64

// foreignCalls are i386's open, execve, access, stat, stat64, lstat64, openat, fstatat64 and statx.
var foreignCalls = [...]uint32{5, 11, 33, 106, 195, 196, 295, 300, 383}

// olderCalls are those without a directory, which arm64 never had.
func olderCalls() []call {
	return []call{
		{unix.SYS_OPEN, openForm, Read, true, none, 0, 1},
		{unix.SYS_CREAT, plainForm, Write, true, none, 0, none},
		{unix.SYS_STAT, plainForm, Probe, true, none, 0, none},
		{unix.SYS_LSTAT, plainForm, Probe, false, none, 0, none},
		{unix.SYS_ACCESS, plainForm, Probe, true, none, 0, none},
		{unix.SYS_READLINK, plainForm, Probe, false, none, 0, none},
		{unix.SYS_GETDENTS, listForm, List, true, 0, none, none},
		{unix.SYS_MKDIR, plainForm, MakeDirectory, false, none, 0, none},
		{unix.SYS_RMDIR, plainForm, Write, false, none, 0, none},
		{unix.SYS_UNLINK, plainForm, Write, false, none, 0, none},
		{unix.SYS_MKNOD, plainForm, Write, false, none, 0, none},
		{unix.SYS_SYMLINK, plainForm, Write, false, none, 1, none},
		{unix.SYS_LINK, linkForm, Probe, false, none, 0, none},
		{unix.SYS_RENAME, renameForm, Update, false, none, 0, none},
	}
}
