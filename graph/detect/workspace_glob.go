package detect

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// GlobDirs returns the directories below root that globs select, sorted, less
// those that a glob with a leading "!" matches. A file stands for its
// directory, except where it only lies among the directories that were meant,
// as packages/README.md does for packages/*.
func GlobDirs(root string, globs []string) ([]string, error) {
	include, exclude := splitExclusions(globs)
	var dirs []string
	for _, glob := range include {
		matches, err := globTree{root: root, glob: glob}.matches()
		if err != nil {
			return nil, err
		}
		holdsMatchingDir := map[string]bool{}
		for _, match := range matches {
			if match.isDir {
				holdsMatchingDir[path.Dir(match.name)] = true
			}
		}
		namesFiles := strings.Trim(path.Base(glob), "*") != ""
		for _, match := range matches {
			dir := match.name
			if !match.isDir {
				dir = path.Dir(dir)
			}
			if (match.isDir || namesFiles && !holdsMatchingDir[dir]) && !matchesAnyGlob(exclude, dir) && !matchesAnyGlob(exclude, match.name) {
				dirs = append(dirs, dir)
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs), nil
}

func splitExclusions(globs []string) (include, exclude []string) {
	for _, glob := range globs {
		bare := strings.TrimLeft(glob, "!")
		if (len(glob)-len(bare))%2 == 1 {
			exclude = append(exclude, path.Clean(bare))
		} else {
			include = append(include, path.Clean(bare))
		}
	}
	return include, exclude
}

func matchesAnyGlob(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(path.Clean(glob), name) })
}

// listed returns the directories that the globs of the manifest called source match.
func (s *memberSet) listed(source string, include, exclude []string) (dirs []string, err error) {
	for _, glob := range include {
		matches, err := globTree{root: s.root, glob: path.Clean(glob), hidden: s.kind != JS}.matches()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		for _, match := range matches {
			if match.isDir && !matchesAnyGlob(exclude, match.name) {
				dirs = append(dirs, match.name)
			}
		}
	}
	return dirs, nil
}

// globTree is the file system as one glob sees it: without installed
// dependencies and caches, unless the glob names them.
type globTree struct {
	root, glob string
	hidden     bool // wildcards match hidden directories too
}

type globMatch struct {
	name  string
	isDir bool
}

func (t globTree) matches() (matches []globMatch, err error) {
	glob, last := t.glob, ""
	// A stat in each directory is cheaper than its listing.
	if base := path.Base(glob); !strings.ContainsAny(base, `*?[]{}\`) && !strings.Contains(glob, "**") {
		glob, last = path.Dir(glob), base
	}
	options := []doublestar.GlobOption{doublestar.WithFailOnIOErrors()}
	if strings.Contains(glob, "**") {
		options = append(options, doublestar.WithNoFollow())
	}
	err = doublestar.GlobWalk(t, glob, func(name string, entry fs.DirEntry) error {
		isDir := entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 && isDirectory(t.file(name))
		if isDir || last == "" {
			matches = append(matches, globMatch{path.Join(name, last), isDir})
		}
		return nil
	}, options...)
	if err == nil && last != "" {
		err = inParallel(len(matches), func(i int) error {
			info, err := os.Stat(t.file(matches[i].name))
			if isAbsent(err) {
				matches[i].name = ""
				return nil
			}
			matches[i].isDir = err == nil && info.IsDir()
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("glob %q: %w", t.glob, err)
	}
	return slices.DeleteFunc(matches, func(m globMatch) bool { return m.name == "" }), nil
}

func (t globTree) file(name string) string { return filepath.Join(t.root, filepath.FromSlash(name)) }

// Open implements fs.FS.
func (t globTree) Open(name string) (fs.File, error) { return os.Open(t.file(name)) }

// Stat implements fs.StatFS.
func (t globTree) Stat(name string) (fs.FileInfo, error) {
	info, err := os.Stat(t.file(name))
	if isAbsent(err) {
		return nil, fs.ErrNotExist
	}
	return info, err
}

// ReadDir implements fs.ReadDirFS.
func (t globTree) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(t.file(dir))
	if isAbsent(err) || dir != "." && !t.names(path.Base(dir)) && isGenerated(entries) {
		return nil, nil
	}
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		name := entry.Name()
		return !entry.Type().IsRegular() && (isNeverSource(name) || name[0] == '.' && !t.hidden) && !t.names(name)
	}), err
}

func (t globTree) names(name string) bool {
	return slices.Contains(strings.FieldsFunc(t.glob, func(r rune) bool { return strings.ContainsRune("/{,}", r) }), name)
}

func isNeverSource(dir string) bool {
	switch dir {
	case "node_modules", "bower_components", "__pycache__", ".git", ".hyperfixer", ".venv":
		return true
	}
	return false
}

// isGenerated recognises a virtualenv or a cache by its listing.
func isGenerated(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return entry.Name() == "pyvenv.cfg" || entry.Name() == "CACHEDIR.TAG"
	})
}

// sources lists the files of a member that wanted accepts, from the root. It
// leaves out hidden directories and other members.
func (s *memberSet) sources(dir string, wanted func(name string) bool) (files []string, err error) {
	entries, err := globTree{root: s.root}.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if entry.IsDir() && s.byDir[name] == nil {
			below, err := s.sources(name, wanted)
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		} else if wanted(name) && (entry.Type().IsRegular() || isRegularFile(s.file(name))) {
			files = append(files, name)
		}
	}
	return files, nil
}

func isRegularFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}
