package agents

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/runner"
)

// home is the project that the hook was installed for.
type home struct {
	// config is empty if there is none.
	config string
	// dir is what the flags' paths are relative to.
	dir string
}

// findHome looks upwards from where the agent started, then from the other directories.
func (h Hook) findHome(others ...string) (home, error) {
	name := cmp.Or(h.Location.Config, config.FileName)
	for _, start := range append([]string{os.Getenv(h.Agent.projectVariable)}, others...) {
		for dir, below := paths.Resolved(start), ""; start != "" && dir != below; dir, below = filepath.Dir(dir), dir {
			if path := paths.From(dir, name); exists(path) {
				return home{filepath.Join(paths.Resolved(filepath.Dir(path)), filepath.Base(path)), dir}, nil
			}
		}
	}
	if h.Location.Config != "" {
		return home{}, fmt.Errorf("%s: %w", name, config.ErrNotFound)
	}
	return home{}, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// locations returns the projects that work in dir answers to: the installed one
// if it is in the same repository, and the one whose config is nearest.
func (h Hook) locations(own home, dir string) ([]runner.Location, error) {
	var found []runner.Location
	if moved, ok := own.seenFrom(dir); ok {
		at := h.Location
		at.Dir, at.Config = moved.dir, moved.config
		if found = append(found, at); h.Location.Config != "" {
			return found, nil
		}
	}
	nearest, err := config.Find(dir)
	switch {
	case errors.Is(err, config.ErrNotFound):
		return found, nil // detected gates must not block commits in someone else's repository
	case err != nil:
		return nil, err
	case slices.ContainsFunc(found, func(at runner.Location) bool { return at.Config == nearest }):
		return found, nil
	}
	return append(found, runner.Location{Config: nearest, CacheDir: h.Location.CacheDir}), nil
}

// seenFrom returns the project as the checkout that holds dir has it, which may be another worktree.
func (own home) seenFrom(dir string) (home, bool) {
	if own.config == "" {
		return own, false
	}
	root := filepath.Dir(own.config)
	ours, theirs := git.Find(root), git.Find(dir)
	if ours == nil || theirs == nil || ours.CommonDir != theirs.CommonDir {
		return own, paths.Within(root, dir)
	}
	for _, path := range []*string{&own.config, &own.dir} {
		if relative, ok := paths.Below(ours.Top, *path); ok {
			*path = filepath.Join(theirs.Top, relative)
		}
	}
	return own, exists(own.config)
}
