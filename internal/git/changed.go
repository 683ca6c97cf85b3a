package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// Changed returns the sorted, absolute paths of the files under dir that are
// modified, added, renamed or untracked, also in submodules and nested
// repositories. Deleted files, and links that lead to no file, are left out.
func Changed(ctx context.Context, dir string) ([]string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, fmt.Errorf("find changed files: %w", err)
	}
	repo := Find(resolved)
	if repo == nil {
		return nil, fmt.Errorf("cannot find changed files: %s is not in a git repository", dir)
	}
	depth := 0
	for above := resolved; above != repo.Top; above = filepath.Dir(above) {
		depth++
	}
	files, err := changedBelow(ctx, dir, depth)
	slices.Sort(files)
	return slices.Compact(files), err
}

// changedBelow lists the changes in dir, which lies depth levels below its top.
func changedBelow(ctx context.Context, dir string, depth int) ([]string, error) {
	var reported, hidden []string
	var queries errgroup.Group
	queries.Go(func() (err error) {
		reported, err = status(ctx, dir, depth)
		return err
	})
	queries.Go(func() (err error) {
		hidden, err = hiddenEdits(ctx, dir)
		return err
	})
	if err := queries.Wait(); err != nil {
		return nil, err
	}
	var files []string
	for _, path := range append(reported, hidden...) {
		if isRegular(path) {
			files = append(files, path)
		} else if info, err := os.Lstat(path); err == nil && info.IsDir() && path != dir && At(path) != nil {
			nested, err := changedBelow(ctx, path, 0)
			if err != nil {
				return nil, err
			}
			files = append(files, nested...)
		}
	}
	return files, nil
}

// status returns the paths that git status reports, less the deletions.
func status(ctx context.Context, dir string, depth int) ([]string, error) {
	out, err := runGit(ctx, dir, "", "status", "--porcelain", "-z", "--untracked-files=all",
		"--no-renames", "--ignore-submodules=none", "--", ".")
	if err != nil {
		return nil, err
	}
	var paths []string
	for record := range strings.SplitSeq(out, "\x00") {
		if len(record) < len("XY p") {
			continue
		}
		// A conflict with a deletion (UD, DU) leaves the other side's file.
		if state := record[:2]; strings.Contains(state, "D") && !strings.Contains(state, "U") {
			continue
		}
		// Paths start at the top. Counting levels, unlike comparing names, also
		// works where the file system ignores case.
		if parts := strings.SplitN(record[3:], "/", depth+1); len(parts) > depth {
			paths = append(paths, filepath.Join(dir, parts[depth]))
		}
	}
	return paths, nil
}

// hiddenEdits returns the edited files that git status passes over because they
// are marked assume-unchanged or skip-worktree.
func hiddenEdits(ctx context.Context, dir string) ([]string, error) {
	out, err := runGit(ctx, dir, "", "ls-files", "-z", "-v", "--stage")
	if err != nil {
		return nil, err
	}
	var paths, staged []string
	var request strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for record := range strings.SplitSeq(out, "\x00") {
		if record == "" || record[0] != 'S' && !within(record[0], 'a', 'z') {
			continue
		}
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about) // tag, mode, object, stage
		if path := filepath.Join(dir, name); len(fields) == 4 && strings.HasPrefix(fields[1], "100") && isRegular(path) {
			paths, staged = append(paths, path), append(staged, fields[2])
			request.WriteString(`"` + quote.Replace(path) + "\"\n")
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	if out, err = runGit(ctx, dir, request.String(), "hash-object", "--stdin-paths"); err != nil {
		return nil, err
	}
	var edited []string
	current := strings.Fields(out)
	for i, path := range paths {
		if i >= len(current) || current[i] != staged[i] {
			edited = append(edited, path)
		}
	}
	return edited, nil
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
