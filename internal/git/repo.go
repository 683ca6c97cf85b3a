// Package git answers what a repository tracks, ignores and has changed.
//
// Only what takes a context runs git; the rest reads git's files, so that a cached
// run starts no process. Wrongly calling a file ignored or untracked would hide it
// from a key, so whatever is uncertain counts as neither.
package git

import (
	"os"
	"path/filepath"
	"strings"
)

// Repo is one work tree of a repository. Its paths are absolute.
type Repo struct {
	Top       string // the root of the work tree
	GitDir    string // holds this work tree's index
	CommonDir string // holds what linked work trees share; GitDir in the main one
}

// Find returns the repository that holds dir, a real absolute path, or nil.
// GIT_DIR and its kin have no say.
func Find(dir string) *Repo {
	for {
		if repo := At(dir); repo != nil {
			return repo
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil
		}
		dir = parent
	}
}

// At returns the repository whose top is dir, or nil.
func At(dir string) *Repo {
	gitDir := filepath.Join(dir, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return nil
	}
	if !info.IsDir() {
		target, ok := strings.CutPrefix(readLine(gitDir), "gitdir: ")
		if !ok {
			return nil
		}
		gitDir = realPath(dir, target)
	}
	commonDir := gitDir
	if target := readLine(filepath.Join(gitDir, "commondir")); target != "" {
		commonDir = realPath(gitDir, target)
	}
	// git passes over a .git that lacks any of these.
	if !exists(gitDir, "HEAD") || !exists(commonDir, "objects") || !exists(commonDir, "refs") {
		return nil
	}
	return &Repo{Top: dir, GitDir: gitDir, CommonDir: commonDir}
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// realPath resolves path from base, following links before any "..".
func realPath(base, path string) string {
	if !filepath.IsAbs(path) {
		path = base + string(filepath.Separator) + path
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// readLine returns the text of a one-line file, or "" if it cannot be read.
func readLine(path string) string {
	data, _ := readRegular(path)
	return strings.TrimRight(string(data), "\r\n")
}

// readRegular reads a file. A device or FIFO, which might never end, is empty.
func readRegular(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() && !info.IsDir() {
		return nil, err
	}
	return os.ReadFile(path)
}
