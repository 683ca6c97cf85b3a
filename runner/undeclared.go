package runner

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/report"
)

// undeclared lists the project's files that a task read and that its declared
// key does not cover, or returns nil. Installed dependencies are left out: the
// lock file stands for them.
func (c *cache) undeclared(ctx context.Context, t *task, set hashing.Digest) *report.Undeclared {
	read := map[string]bool{}
	for _, state := range t.view.survey.States(c.readSet(ctx, set)) {
		if state.Mode.IsRegular() && filepath.IsLocal(state.Label) && !t.view.IsInstalled(path.Dir(state.Label)) {
			read[state.Label] = true
		}
	}
	for _, seen := range t.sight {
		for e := range seen.tree.Entries() {
			if len(read) == 0 {
				return nil
			}
			delete(read, t.labelOf("", e))
		}
	}
	for _, p := range packagesSeenBy(t.Gate) {
		for e := range t.view.sourcesOf(p).Entries() {
			if len(read) == 0 {
				return nil
			}
			delete(read, path.Join(p.Dir, e.Path))
		}
	}
	files := slices.DeleteFunc(slices.Sorted(maps.Keys(read)), t.isBuilt)
	if len(files) == 0 {
		return nil
	}
	return &report.Undeclared{Files: files, Patterns: patternsFor(t.Gate.Dir, files)}
}

// isBuilt reports whether a file is an output of one of the task's dependencies.
func (t *task) isBuilt(file string) bool {
	return slices.ContainsFunc(t.needs, func(need *task) bool {
		dir, err := t.view.dirOf(need.Gate)
		return err == nil && t.view.Outputs(dir, need.Gate.Outputs).Selects(t.view.Root, hashing.Entry{Path: file})
	})
}

// patternsFor covers files, given from the root, with a few patterns from dir.
func patternsFor(dir string, files []string) []string {
	const many = 3
	byFolder := map[string][]string{}
	for _, file := range files {
		relative, _ := filepath.Rel(dir, file)
		relative = filepath.ToSlash(relative)
		climb := len(relative)
		for rest, ok := relative, true; ok; rest, ok = strings.CutPrefix(rest, "../") {
			climb = len(relative) - len(rest)
		}
		first, _, _ := strings.Cut(relative[climb:], "/")
		byFolder[relative[:climb]+first] = append(byFolder[relative[:climb]+first], hashing.Literal(relative))
	}
	var patterns []string
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		if len(byFolder[folder]) >= many {
			patterns = append(patterns, hashing.Literal(folder)+"/**")
		} else {
			patterns = append(patterns, byFolder[folder]...)
		}
	}
	return patterns
}
