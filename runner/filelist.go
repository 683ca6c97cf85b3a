package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

func takesFiles(command []string) bool { return slices.Contains(command, graph.Changed) }

// checkFileLists makes sure, before anything runs, that every {changed} can be filled in.
func (r *run) checkFileLists(plan *graph.Plan) error {
	for _, step := range plan.Steps {
		gate := step.Gate
		switch {
		case !takesFiles(gate.Command) && (!r.Fix || !takesFiles(gate.FixCommand)):
		case r.Changed:
			_, err := r.changed()
			return err
		case gate.Files == nil && gate.Inputs == nil:
			return fmt.Errorf(`gate %q uses %s: give it "files" or "inputs" to stand for, or run with --changed`, gate.Name, graph.Changed)
		}
	}
	return nil
}

// forgetChanges has git asked again when its answer is next needed.
func (r *run) forgetChanges(ctx context.Context) {
	r.changed = sync.OnceValues(func() ([]string, error) {
		if r.Since == "" {
			changed, err := git.Changed(ctx, r.project.top())
			return changed, wrap("--changed", err)
		}
		if r.project.repo == nil {
			return nil, errors.New("--since: the project is not in a git repository")
		}
		changed, err := r.project.repo.Since(ctx, r.Since)
		return changed, wrap("--since", err)
	})
}

func wrap(doing string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", doing, err)
}

// fileList returns what {changed} stands for in a gate that runs in dir.
func (r *run) fileList(v *view, gate *graph.Gate, dir string) ([]string, error) {
	patterns := gate.Files
	if patterns == nil && !r.Changed {
		patterns = gate.Inputs
	}
	var candidates []string
	if patterns != nil {
		candidates = v.Match(dir, patterns, written(gate)...).Paths()
	}
	if !r.Changed {
		return candidates, nil
	}
	changed, err := r.changed()
	if patterns != nil {
		return slices.DeleteFunc(candidates, func(file string) bool {
			_, found := slices.BinarySearch(changed, paths.From(dir, file))
			return !found
		}), err
	}
	prefix := strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)
	first, _ := slices.BinarySearch(changed, prefix)
	for _, path := range changed[first:] {
		file, below := strings.CutPrefix(path, prefix)
		if !below {
			break
		}
		if v.IsFile(path) {
			candidates = append(candidates, filepath.ToSlash(file))
		}
	}
	return candidates, err
}
