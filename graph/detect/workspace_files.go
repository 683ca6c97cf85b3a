package detect

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/sync/errgroup"
)

// manifestSize is the room that a manifest gets at first.
const manifestSize = 512

func (s *memberSet) file(name string) string { return filepath.Join(s.root, filepath.FromSlash(name)) }

// resolve turns a path written in dir's manifest into one from the root.
func (s *memberSet) resolve(dir, written string) string {
	if filepath.IsAbs(written) {
		root, _ := filepath.Abs(s.root)
		if relative, err := filepath.Rel(root, written); err == nil {
			return filepath.ToSlash(relative)
		}
	}
	return path.Join(dir, strings.ReplaceAll(written, `\`, "/"))
}

// manifest returns a file's text without its BOM, or nil if there is no such file.
func (s *memberSet) manifest(name string) ([]byte, error) {
	data, err := readUpTo(s.file(name), make([]byte, 0, manifestSize), math.MaxInt)
	if isAbsent(err) {
		return nil, nil
	}
	return bytes.TrimPrefix(data, []byte("\uFEFF")), err
}

// readUpTo appends a file to data, until its end or until data has limit bytes.
// It takes half the system calls of an os.File, which tries the poller first.
func readUpTo(name string, data []byte, limit int) ([]byte, error) {
	fd, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if errors.Is(err, syscall.EINTR) {
		return readUpTo(name, data, limit)
	} else if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	defer func() { _ = syscall.Close(fd) }()
	for len(data) < limit {
		if len(data) == cap(data) {
			data = slices.Grow(data, 4096)
		}
		switch size, err := syscall.Read(fd, data[len(data):cap(data)]); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return nil, &fs.PathError{Op: "read", Path: name, Err: err}
		case size == 0:
			return data, nil
		default:
			data = data[:len(data)+size]
		}
	}
	return data, nil
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func isDirectory(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// inParallel calls do for each index, and returns the error of the lowest that failed.
func inParallel(count int, do func(i int) error) error {
	errs := make([]error, count)
	workers := min(runtime.GOMAXPROCS(0), count)
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error {
			for i := worker; i < count; i += workers {
				if errs[i] = do(i); errs[i] != nil {
					return errs[i]
				}
			}
			return nil
		})
	}
	if group.Wait() == nil {
		return nil
	}
	return errs[slices.IndexFunc(errs, func(err error) bool { return err != nil })]
}

// tomlValue is part of a TOML file, in which one key may hold a string, a table
// or a list. Asking for what is not there gives a zero value.
type tomlValue struct{ value any }

func (s *memberSet) toml(name string) (doc tomlValue, found bool, err error) {
	data, err := s.manifest(name)
	if data == nil || err != nil {
		return doc, false, err
	}
	err = toml.Unmarshal(data, &doc.value)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		return doc, true, fmt.Errorf("%s:%d:%d: %w", name, line, column, err)
	} else if err != nil {
		return doc, true, fmt.Errorf("%s: %w", name, err)
	}
	return doc, true, nil
}

func (v tomlValue) at(keys ...string) tomlValue {
	for _, key := range keys {
		table, _ := v.value.(map[string]any)
		v = tomlValue{table[key]}
	}
	return v
}

func (v tomlValue) exists() bool { return v.value != nil }

func (v tomlValue) text() string {
	text, _ := v.value.(string)
	return text
}

func (v tomlValue) entries(yield func(string, tomlValue) bool) {
	table, _ := v.value.(map[string]any)
	for key, value := range table {
		if !yield(key, tomlValue{value}) {
			return
		}
	}
}

// items takes a lone value for a list of one.
func (v tomlValue) items() (items []tomlValue) {
	list, isList := v.value.([]any)
	if !isList && v.exists() {
		return []tomlValue{v}
	}
	for _, item := range list {
		items = append(items, tomlValue{item})
	}
	return items
}

func (v tomlValue) texts() (texts []string) {
	for _, item := range v.items() {
		if text := item.text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}
