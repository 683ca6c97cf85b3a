package hashing

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// stampsShowWrites is false because any program may set a file's times, and
// archivers and copiers do. Every file is read on every run.
const stampsShowWrites = false

// descriptor is an open file, or the path of a directory.
type descriptor struct {
	path string
	file *os.File
}

func openDirectory(path string) (descriptor, error) { return descriptor{path: path}, nil }

func (d descriptor) open(name string) (descriptor, error) {
	file, err := os.Open(filepath.Join(d.path, name))
	return descriptor{file: file}, err
}

func (d descriptor) close() { _ = d.file.Close() }

func (d descriptor) read(buffer []byte) (int, error) {
	n, err := d.file.Read(buffer)
	if errors.Is(err, io.EOF) {
		return 0, nil
	}
	return n, err
}

func (d descriptor) status() (status, error) {
	if d.file == nil {
		return statusOf(os.Stat(d.path))
	}
	return statusOf(d.file.Stat())
}

func (d descriptor) stat(name string) (status, error) { return statPath(filepath.Join(d.path, name)) }

func statPath(path string) (status, error) { return statusOf(os.Lstat(path)) }

func statusOf(info fs.FileInfo, err error) (status, error) {
	if err != nil {
		return status{}, err
	}
	modified := info.ModTime().UnixNano()
	return status{stamp: stamp{size: info.Size(), mtime: modified, ctime: modified, kind: kindOf(info.Mode())}}, nil
}
