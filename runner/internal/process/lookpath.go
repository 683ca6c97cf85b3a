package process

import (
	"errors"
	"io/fs"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// LookPath returns the absolute path of the executable that name stands for in
// a command run in dir with env. Names with a slash and relative entries of
// PATH are relative to dir.
//
// The error matches exec.ErrNotFound or fs.ErrNotExist if there is no such
// file, and fs.ErrPermission if there is one that cannot be executed.
func LookPath(name, dir string, env []string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", &exec.Error{Name: name, Err: err}
	}
	if strings.ContainsAny(name, "/"+string(filepath.Separator)) {
		path, err := executable(resolve(dir, name), env)
		if err != nil {
			return "", &exec.Error{Name: name, Err: err}
		}
		return path, nil
	}
	search, ok := lookupEnv(env, "PATH")
	if !ok {
		search = defaultPath
	}
	cause := exec.ErrNotFound
	for _, entry := range filepath.SplitList(search) {
		path, err := executable(resolve(resolve(dir, entry), name), env)
		if err == nil {
			return path, nil
		}
		if errors.Is(err, errNotExecutable) {
			cause = err
		}
	}
	return "", &exec.Error{Name: name, Err: cause}
}

// errNotExecutable is a file that is there but may not be run. A directory of
// that name, or a PATH entry that cannot be searched, is no sign of the tool.
const errNotExecutable = permissionError("the file is not executable")

type permissionError string

func (e permissionError) Error() string { return string(e) }
func (permissionError) Unwrap() error   { return fs.ErrPermission }

// resolve joins a relative path to dir. Like the kernel, it follows links
// before "..".
func resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = dir + string(filepath.Separator) + path
	}
	const up = "/../"
	if i := strings.LastIndex(path+"/", up); i >= 0 {
		end := i + len(up) - 1
		if parent, err := filepath.EvalSymlinks(path[:end]); err == nil {
			path = parent + path[end:]
		}
	}
	return filepath.Clean(path)
}

// lookupEnv returns the last value of name in env.
func lookupEnv(env []string, name string) (string, bool) {
	for _, entry := range slices.Backward(env) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value, true
		}
	}
	return "", false
}
