package outputs

import (
	"io"
	"io/fs"
	"os"
)

// folder makes files in one directory.
type folder struct {
	name string
	root *os.Root
}

func openFolder(root *os.Root, name string) (*folder, error) {
	dir, err := root.OpenRoot(name)
	return &folder{name, dir}, err
}

func (f *folder) close() { _ = f.root.Close() }

func (f *folder) create(name string, mode fs.FileMode) (io.WriteCloser, error) {
	return f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}
