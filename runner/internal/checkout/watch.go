package checkout

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/runner/internal/trace"
)

// Watch finds out whether a command in the copy reached the user's working
// files. Installed packages lead there, since they know their own real paths.
type Watch struct {
	copy    *Copy
	started time.Time
	seen    map[trace.Access]struct{}
}

// Stray is what a command did outside the copy.
type Stray struct {
	// File is a working file that it reached, from the top, or "".
	File string
	// Differs is set if that file does not hold the content.
	Differs bool
	// Avoidable is set if the next Update closes a way that it may have taken.
	Avoidable bool
}

// Watch starts to watch one command.
func (c *Copy) Watch() *Watch {
	return &Watch{copy: c, started: time.Now(), seen: map[trace.Access]struct{}{}}
}

// Record takes one access. It is not safe for concurrent use.
func (w *Watch) Record(a trace.Access) {
	if a.Op != trace.Write && a.Op != trace.MakeDirectory {
		w.seen[a] = struct{}{}
	}
}

// Conclude judges the accesses. If they are not all that the command made, it
// is taken to have followed any workspace link.
func (w *Watch) Conclude(complete bool) (stray Stray, err error) {
	c, dirs := w.copy, map[string]string{}
	var ways detours
	for a := range w.seen {
		name := resolve(a, dirs)
		if site := filepath.Dir(name); strings.HasSuffix(name, ".pth") && !paths.Within(c.home, name) && !slices.Contains(ways.Sites, site) {
			ways.Sites = append(ways.Sites, site)
		}
		relative, inside := paths.Below(c.source.Top, name)
		ways.Packages = ways.Packages || inside && strings.Contains(relative, "node_modules/")
		if !inside || !c.isWorkingFile(name) {
			continue
		}
		reached, differs := w.compare(name, filepath.Join(c.Top, relative), a.Op == trace.List)
		if reached && (stray.File == "" || differs && !stray.Differs || differs == stray.Differs && relative < stray.File) {
			stray.File, stray.Differs = relative, differs
		}
	}
	if stray.File == "" {
		ways = detours{}
	}
	ways.Packages = ways.Packages || !complete && c.hasWorkspaceLinks()
	stray.Avoidable, err = c.learn(ways)
	return stray, err
}

// resolve follows an access's links. dirs remembers where folders lead.
func resolve(a trace.Access, dirs map[string]string) string {
	dir, base := filepath.Split(a.Path)
	if dirs[dir] == "" {
		dirs[dir] = paths.Resolved(dir)
	}
	name := filepath.Join(dirs[dir], base)
	if _, err := os.Readlink(name); err == nil && a.Follow {
		return paths.Resolved(name)
	}
	return name
}

// isWorkingFile reports whether a path in the user's work tree is one that a commit could hold.
func (c *Copy) isWorkingFile(original string) bool {
	for _, t := range slices.Backward(c.trees) { // submodules first
		name, below := paths.Below(t.source.Top, original)
		if !below {
			continue
		} else if t.files[name] || t.dirs[name] {
			return true
		}
		for ; name != "."; name = path.Dir(name) {
			base := path.Base(name)
			if t.lent[name] != nil || t.ignored[name] && !t.dirs[name] || base == ".git" || base == "node_modules" || base == "__pycache__" {
				return false
			}
		}
		// In a repository of dotfiles, what is untracked is the user's tools.
		home, _ := os.UserHomeDir()
		return !paths.Within(t.source.Top, paths.Resolved(home))
	}
	return false
}

// compare says whether a path of the user's told the command anything, and
// whether the copy's would have told it otherwise.
func (w *Watch) compare(theirs, ours string, listed bool) (reached, differs bool) {
	their, _ := os.Lstat(theirs)
	our, _ := os.Lstat(ours)
	switch {
	case their == nil:
		differs = our != nil && w.copy.holds(theirs)
		return differs, differs
	case their.IsDir() && listed:
		// A name too many counts only once it is used.
		entries, _ := os.ReadDir(ours)
		differs = slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
			name := filepath.Join(theirs, entry.Name())
			return w.copy.holds(name) && !exists(name)
		})
		return differs, differs
	case !their.Mode().IsRegular():
		return false, false
	case our == nil || our.Size() != their.Size() || (our.Mode()^their.Mode())&0o100 != 0 || their.ModTime().After(w.started):
		return true, true
	}
	a, unread := os.ReadFile(theirs)
	b, err := os.ReadFile(ours)
	return true, unread != nil || err != nil || !bytes.Equal(a, b)
}

// holds reports whether the content has a path of the user's.
func (c *Copy) holds(original string) bool {
	return slices.ContainsFunc(c.trees, func(t *tree) bool {
		name, below := paths.Below(t.source.Top, original)
		return below && (t.files[name] || t.dirs[name])
	})
}
