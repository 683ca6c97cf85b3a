package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Since returns the sorted, absolute paths that differ from the merge base of ref
// and HEAD, committed or not. Deleted files and moved submodules are among them.
func (r *Repo) Since(ctx context.Context, ref string) ([]string, error) {
	if exists(r.CommonDir, "shallow") {
		return nil, fmt.Errorf("the history is shallow, so the merge base with %s is not known: run `git fetch --unshallow`", ref)
	}
	commit, err := r.Commit(ctx, ref)
	if err != nil {
		return nil, err
	}
	bases, err := runGit(ctx, r.Top, "", "merge-base", "--all", commit, "HEAD")
	if err != nil {
		return nil, fmt.Errorf("%s and HEAD have no merge base", ref)
	}
	touched, err := Changed(ctx, r.Top)
	for base := range strings.FieldsSeq(bases) {
		if err != nil {
			break
		}
		var names string
		// Unlike git diff, this leaves the index alone.
		names, err = runGit(ctx, r.Top, "", "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", base, "HEAD")
		touched = r.appendPaths(touched, names, 0)
	}
	if err != nil {
		return nil, err
	}
	records, err := runGit(ctx, r.Top, "", "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none")
	touched = r.appendPaths(touched, records, len("XY "))
	slices.Sort(touched)
	return slices.Compact(touched), err
}

// Commit returns the name of the commit that a revision stands for.
func (r *Repo) Commit(ctx context.Context, revision string) (string, error) {
	out, err := runGit(ctx, r.Top, "", "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("unknown revision %q", revision)
	}
	return strings.TrimSpace(out), nil
}

func (r *Repo) appendPaths(paths []string, records string, prefixLength int) []string {
	for record := range strings.SplitSeq(records, "\x00") {
		if len(record) > prefixLength {
			paths = append(paths, filepath.Join(r.Top, record[prefixLength:]))
		}
	}
	return paths
}
