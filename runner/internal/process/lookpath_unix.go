//go:build unix

package process

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// defaultPath is what execvp searches when PATH is unset.
const defaultPath = "/usr/bin:/bin"

// executable returns path if it can be run.
func executable(path string, _ []string) (string, error) {
	var stat unix.Stat_t
	switch err := unix.Stat(path, &stat); {
	case errors.Is(err, unix.ENOTDIR):
		return "", fs.ErrNotExist
	case err != nil:
		return "", err
	case stat.Mode&unix.S_IFMT != unix.S_IFREG:
		return "", permissionError("not a regular file")
	case stat.Mode&0o111 == 0 || errors.Is(unix.Access(path, unix.X_OK), unix.EACCES):
		return "", errNotExecutable
	}
	return path, nil
}
