//go:build unix

package outputs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// folder makes files in one directory by bare system calls, since an os.File
// costs as much as a small file's bytes do. The directory is opened through the
// root, and a name is one element that must not exist, so nothing leads outside.
type folder struct {
	name   string
	handle *os.File
	fd     int
	// granted holds the permission bits that the umask was seen to let through.
	granted atomic.Uint32
}

func openFolder(root *os.Root, name string) (*folder, error) {
	handle, err := root.OpenFile(name, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	return &folder{name: name, handle: handle, fd: int(handle.Fd())}, nil
}

func (f *folder) close() { _ = f.handle.Close() }

func (f *folder) create(name string, mode fs.FileMode) (io.WriteCloser, error) {
	fd, err := retry(func() (int, error) {
		return unix.Openat(f.fd, name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_NOFOLLOW|unix.O_CLOEXEC, uint32(mode))
	})
	if err == nil {
		if err = f.setMode(fd, uint32(mode)); err != nil {
			_, _ = unix.Close(fd), unix.Unlinkat(f.fd, name, 0)
		}
	}
	if err != nil {
		return nil, &fs.PathError{Op: "create", Path: path.Join(f.name, name), Err: err}
	}
	return descriptor(fd), nil
}

func (f *folder) setMode(fd int, mode uint32) error {
	if mode&^f.granted.Load() == 0 {
		return nil
	}
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) == nil && fs.FileMode(stat.Mode).Perm() == fs.FileMode(mode) {
		f.granted.Or(mode)
		return nil
	}
	return unix.Fchmod(fd, mode)
}

type descriptor int

func (d descriptor) Write(data []byte) (written int, err error) {
	for written < len(data) {
		n, err := retry(func() (int, error) { return unix.Write(int(d), data[written:]) })
		if err != nil {
			return written, err
		} else if n == 0 {
			return written, io.ErrShortWrite
		}
		written += n
	}
	return written, nil
}

func (d descriptor) Close() error { return unix.Close(int(d)) }

func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}
