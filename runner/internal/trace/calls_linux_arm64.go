package trace

import "golang.org/x/sys/unix"

const nativeArch = unix.AUDIT_ARCH_AARCH64

// foreignCalls are 32-bit Arm's open, execve, access, stat, stat64, lstat64, openat, fstatat64 and statx.
var foreignCalls = [...]uint32{5, 11, 33, 106, 195, 196, 322, 327, 397}

func olderCalls() []call { return nil }
