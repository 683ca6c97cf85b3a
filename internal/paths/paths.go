// Package paths relates clean, absolute paths to one another.
package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// Below returns path as seen from dir, with slashes, if it is dir or lies below it.
func Below(dir, path string) (relative string, ok bool) {
	rest, ok := strings.CutPrefix(path, dir)
	switch {
	case !ok:
		return "", false
	case rest == "":
		return ".", true
	case os.IsPathSeparator(dir[len(dir)-1]):
		return filepath.ToSlash(rest), true
	}
	return filepath.ToSlash(rest[1:]), os.IsPathSeparator(rest[0])
}

// Within reports whether path is dir or lies below it.
func Within(dir, path string) bool {
	_, ok := Below(dir, path)
	return ok
}

// From returns where a path, absolute or not, leads from dir.
func From(dir, path string) string {
	switch {
	case path == "." && dir != "":
		return dir
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Resolved follows the links in a path that may not exist yet.
func Resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolved(parent), filepath.Base(path))
	}
	return path
}
