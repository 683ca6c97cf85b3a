// Package config turns hyperfixer.config.json into a graph of gates.
package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/hyperfixer/hyperfixer/graph"
)

// FileName is the name that Find looks for.
const FileName = "hyperfixer.config.json"

// The values of the settings that a config leaves out.
const (
	DefaultOutDir       = ".hyperfixer"
	DefaultTimeout      = 10 * time.Minute
	DefaultCacheMaxSize = 2_000_000_000
)

// maxFileSize leaves room for maxGates gates of over 600 bytes.
const maxFileSize = 64 << 20

// ErrNotFound is wrapped by the errors of Find and Load when there is no config.
var ErrNotFound = errors.New("config file not found")

// Config is a valid config, with its defaults filled in.
type Config struct {
	Path string
	// Source is the file's content, byte for byte.
	Source   []byte
	FailFast bool
	// OutDir is as written: absolute, or relative to the config.
	OutDir string
	// IgnoreEnv has globs for the names of variables that stay out of keys.
	IgnoreEnv []string
	// CacheMaxSize is in bytes.
	CacheMaxSize int64
	// CacheRemote is the remote cache, or nil. It has no credentials.
	CacheRemote *url.URL
	Graph       *graph.Graph
}

// Find returns the absolute path of the config in dir or in the nearest
// directory above it.
func Find(dir string) (path string, err error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for dir = start; ; dir = filepath.Dir(dir) {
		path = filepath.Join(dir, FileName)
		// A dangling link ends the search too, or another project's gates would run.
		if _, err := os.Lstat(path); err == nil {
			return path, nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		if dir == filepath.Dir(dir) {
			return "", fmt.Errorf("%w: no %s in %s or above it", ErrNotFound, FileName, start)
		}
	}
}

// Load reads and parses the config at path.
func Load(path string) (*Config, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, ErrNotFound)
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse parses data, the content of the config at path, and expands "each" in
// that file's directory. The error is an *Error.
func Parse(path string, data []byte) (*Config, error) {
	d := &decoder{}
	doc := document{Config: Config{
		Path: path, Source: data, FailFast: true, OutDir: DefaultOutDir, CacheMaxSize: DefaultCacheMaxSize,
	}}
	if root, ok := d.parse(data); ok {
		decodeObject(d, node{Value: &root}, "config", configFields(), &doc)
		doc.expand(d)
		doc.checkOutputs(d)
		doc.Graph = doc.link(d)
	}
	if len(d.faults) > 0 {
		return nil, d.error(path)
	}
	return &doc.Config, nil
}
