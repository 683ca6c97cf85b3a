//go:build unix

package hashing

import (
	"errors"

	"golang.org/x/sys/unix"
)

// stampsShowWrites holds where no program can set a file's ctime.
const stampsShowWrites = true

// descriptor is an open file or directory. An os.File would cost several more
// system calls than the reading of a small file.
type descriptor int

func openDirectory(path string) (descriptor, error) {
	return openAt(unix.AT_FDCWD, path, unix.O_DIRECTORY|searchOnly)
}

// open never follows a link or waits for the other end of a FIFO.
func (d descriptor) open(name string) (descriptor, error) {
	const flags = unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_NOCTTY
	file, err := openAt(int(d), name, flags|keepAccessTime)
	if errors.Is(err, unix.EPERM) { // only its owner may spare a file's access time
		return openAt(int(d), name, flags)
	}
	return file, err
}

func openAt(dir int, name string, flags int) (descriptor, error) {
	for {
		fd, err := openOnce(dir, name, flags|unix.O_RDONLY|unix.O_CLOEXEC)
		if !errors.Is(err, unix.EINTR) {
			return descriptor(fd), err
		}
	}
}

func (d descriptor) read(buffer []byte) (int, error) {
	n, err := unix.Read(int(d), buffer)
	return max(n, 0), err
}

func (d descriptor) status() (status, error) {
	var st unix.Stat_t
	err := statOpen(int(d), &st)
	return statusOf(&st), err
}

func (d descriptor) stat(name string) (status, error) {
	var st unix.Stat_t
	err := statAt(int(d), name, &st)
	return statusOf(&st), err
}

func statPath(path string) (status, error) { return descriptor(unix.AT_FDCWD).stat(path) }

//nolint:unconvert // the fields' types differ between systems
func statusOf(st *unix.Stat_t) status {
	kind := special
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		kind = regular
	case unix.S_IFDIR:
		kind = directory
	case unix.S_IFLNK:
		kind = symlink
	}
	return status{device: uint64(st.Dev), linked: kind != directory && st.Nlink > 1, stamp: stamp{
		size: st.Size, mtime: st.Mtim.Nano(), ctime: st.Ctim.Nano(),
		inode: st.Ino, permissions: uint16(st.Mode & 0o7777), kind: kind,
	}}
}
