package trace

import "golang.org/x/sys/unix"

const nativeArch = unix.AUDIT_ARCH_AARCH64

// foreignCalls are 32-bit Arm's exit, open, execve, stat64, exit_group, openat and statx.
var foreignCalls = [...]uint32{1, 5, 11, 195, 248, 322, 397}

func olderCalls() []call { return nil }
