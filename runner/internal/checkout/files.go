package checkout

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// The functions here never write through a link: one that is in the way is removed.

func isDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// removeAll also removes folders that a tool made read-only.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // RemoveAll has the error
		}
		return nil
	})
	return os.RemoveAll(path)
}

func makeDir(dir string) error {
	if isDir(dir) {
		return nil
	}
	return errors.Join(removeAll(dir), os.MkdirAll(dir, 0o777))
}

// keepOnly makes dir a folder that holds no other names than those wanted.
func keepOnly(dir string, wanted func(name string) bool) error {
	if err := makeDir(dir); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !wanted(entry.Name()) {
			err = errors.Join(err, removeAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

func makeLink(target, path string) error {
	if now, err := os.Readlink(path); err == nil && now == target {
		return nil
	}
	return errors.Join(removeAll(path), os.Symlink(target, path))
}

// copyFile gives the copy its source's time, by which it is later seen to be current.
func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	if now, err := os.Lstat(to); err == nil && now.Mode() == info.Mode() && now.Size() == info.Size() && now.ModTime().Equal(info.ModTime()) {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	if err := create(to, source, info.Mode()); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

func writeFile(path string, data []byte, mode fs.FileMode) error {
	if info, err := os.Lstat(path); err == nil && info.Mode() == mode {
		if now, err := os.ReadFile(path); err == nil && bytes.Equal(now, data) {
			return nil
		}
	}
	return create(path, bytes.NewReader(data), mode)
}

func create(path string, content io.Reader, mode fs.FileMode) error {
	if err := removeAll(path); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Chmod(mode), file.Close())
}
