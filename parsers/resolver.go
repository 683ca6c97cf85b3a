package parsers

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const (
	// maxRemembered bounds the cache of which files exist.
	maxRemembered = 4096
	// maxSearched bounds the walk that looks for a file by the end of its path.
	maxSearched = 50_000
)

// resolver turns the paths that a tool prints into paths from the project root.
type resolver struct {
	root, dir string
	// packageDirs and failedDirs are known only when the output has ended.
	packageDirs map[string]string
	failedDirs  []string
	// maySearch allows the walk, which only a failure is worth.
	maySearch bool

	realRoot string
	exists   map[string]bool
	// byName lists the files under dir by base name, once walked.
	byName map[string][]string
	// rustTests lists the declarations of Rust tests by name, once read.
	rustTests map[string][]place
}

// resolve returns the path of a printed file from the root, and whether the
// project has such a file. If not, the path is the best reading of it.
func (r *resolver) resolve(printed string, where scope) (string, bool) {
	if printed == "" || len(printed) > maxPath {
		return "", false
	}
	file := filepath.FromSlash(pathOfURL(printed))
	if filepath.IsAbs(file) {
		return r.locate(filepath.Clean(file))
	}
	dirs := append([]string{where.dir, r.packageDirs[where.pkg]}, r.failedDirs...)
	// Some tools, such as cargo, print paths from the top of their workspace.
	for dir := r.dir; ; dir = filepath.Dir(dir) {
		if dirs = append(dirs, dir); len(dir) <= len(r.root) || dir == filepath.Dir(dir) {
			break
		}
	}
	for _, dir := range dirs {
		if dir == "" {
			continue
		}
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(r.dir, dir)
		}
		if path, ok := r.locate(filepath.Join(dir, file)); ok {
			return path, true
		}
	}
	// pnpm shortens a long directory to ".../" and its end.
	if end, ok := strings.CutPrefix(where.dir, ".../"); ok {
		file = filepath.Join(end, file)
	}
	if found := r.search(filepath.Clean(file)); found != "" {
		return r.locate(found)
	}
	return r.locate(filepath.Join(r.dir, file))
}

// pathOfURL decodes a file URL, and leaves any other text as it is.
func pathOfURL(printed string) string {
	if !strings.HasPrefix(printed, "file:") {
		return printed
	}
	u, err := url.Parse(printed)
	if err != nil || u.Path == "" {
		return strings.TrimPrefix(printed, "file://")
	}
	if filepath.VolumeName(u.Path[1:]) != "" {
		return u.Path[1:]
	}
	return u.Path
}

// locate is resolve for a clean, absolute path.
func (r *resolver) locate(file string) (string, bool) {
	path, err := filepath.Rel(r.root, file)
	if err != nil {
		return filepath.ToSlash(file), false
	}
	if !filepath.IsLocal(path) {
		// Tools print the directory that the kernel gives them, without its links.
		if r.realRoot == "" {
			r.realRoot, _ = filepath.EvalSymlinks(r.root)
		}
		unlinked, err := filepath.Rel(r.realRoot, file)
		if err != nil || !filepath.IsLocal(unlinked) {
			return filepath.ToSlash(path), false
		}
		path = unlinked
	}
	return filepath.ToSlash(path), r.isFile(file)
}

func (r *resolver) isFile(file string) bool {
	exists, known := r.exists[file]
	if !known {
		if r.exists == nil || len(r.exists) == maxRemembered {
			r.exists = map[string]bool{}
		}
		info, err := os.Stat(file)
		exists = err == nil && !info.IsDir()
		r.exists[strings.Clone(file)] = exists
	}
	return exists
}

// search returns the one file under dir whose path ends so, as after an unseen
// "cd", or "" if there is none or several.
func (r *resolver) search(end string) (found string) {
	if !r.maySearch {
		return ""
	}
	suffix := string(filepath.Separator) + end
	for _, file := range r.filesByName()[filepath.Base(end)] {
		if strings.HasSuffix(file, suffix) {
			if found != "" {
				return ""
			}
			found = file
		}
	}
	return found
}

func (r *resolver) filesByName() map[string][]string {
	if r.byName != nil {
		return r.byName
	}
	r.byName = map[string][]string{}
	seen := 0
	// What cannot be read is not found, and the printed path stands.
	_ = fs.WalkDir(os.DirFS(r.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case seen > maxSearched:
			clear(r.byName) // A part of the tree cannot show that a match is the only one.
			return fs.SkipAll
		case err != nil || path == ".":
		case !entry.IsDir():
			r.byName[entry.Name()] = append(r.byName[entry.Name()], filepath.Join(r.dir, path))
		case entry.Name()[0] == '.' || isLibraryDir(entry.Name()):
			return fs.SkipDir
		case entry.Name() == "target" && r.isFile(filepath.Join(r.dir, path, "CACHEDIR.TAG")):
			return fs.SkipDir
		}
		return nil
	})
	return r.byName
}
