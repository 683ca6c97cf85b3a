//go:build unix

package console

import (
	"os"

	"golang.org/x/sys/unix"
)

// inBackground reports whether the shell has given the terminal to another job.
func inBackground(terminal *os.File) bool {
	owner, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0) // it cannot fail for the caller
	return err == nil && owner != own
}
