package observe

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// conclusion sorts a finished recording into what counts and what does not.
type conclusion struct {
	*Recorder
	root     string
	declared func(path string, isDir bool) bool
	excluded map[string]bool     // memo of isExcluded
	made     map[string][]string // the gate's own names, by directory
}

// Conclude returns what the gate depended on. isOutput knows the paths that the
// gate is declared to write.
func (r *Recorder) Conclude(root string, isOutput func(path string, isDir bool) bool) Set {
	c := &conclusion{r, root, isOutput, map[string]bool{"/": false}, map[string][]string{}}
	for name, t := range r.touches {
		if t.written && t.read && !changed(name, t.before) { // it was only opened in a way that could write
			t.written = false
		}
		if t.written || t.ensured || isOutput(name, t.isDir()) {
			c.made[path.Dir(name)] = append(c.made[path.Dir(name)], path.Base(name))
		}
	}
	var observations []observation
	implied := map[string]bool{} // directories that hold something observed
	for name, t := range r.touches {
		if !t.observed || c.isIgnored(name, t) {
			t.observed, t.read = false, t.read && t.written && !c.isIgnoredPlace(name)
			continue
		}
		for dir := path.Dir(name); t.before != nil && !implied[dir]; dir = path.Dir(dir) {
			implied[dir] = true
		}
	}
	for name, t := range r.touches {
		if t.observed {
			observations = c.appendObservations(observations, name, t, implied[name])
		}
	}
	r.leftOut = c.made
	return newSet(observations)
}

func (t *touch) isDir() bool { return t.before != nil && t.before.IsDir() }

func (c *conclusion) isIgnored(name string, t *touch) bool {
	if c.ranGit && isGitState(name) && !t.isDir() { // git refreshes its index as it reads it
		t.volatile = true
		return false
	}
	return t.written || c.isIgnoredPlace(name) || t.isDir() && name != c.top && paths.Within(name, c.top)
}

func (c *conclusion) isIgnoredPlace(name string) bool {
	return c.places.isVolatile(name) || c.isExcluded(name) || c.declared(name, c.touches[name].isDir())
}

// isExcluded reports whether the path is or lies in a tool's cache, or in a directory that the gate made.
func (c *conclusion) isExcluded(name string) bool {
	excluded, known := c.excluded[name]
	if !known && !paths.Within(name, c.root) {
		t, parent := c.touches[name], c.touches[path.Dir(name)]
		excluded = c.isExcluded(path.Dir(name)) || isScratchName(path.Base(name)) ||
			parent != nil && parent.written || t != nil && t.isDir() && isTaggedCache(name)
		c.excluded[name] = excluded
	}
	return excluded
}

func (c *conclusion) appendObservations(to []observation, name string, t *touch, implied bool) []observation {
	dir, base := path.Dir(name), path.Base(name)
	switch {
	case t.names != nil:
		slices.Sort(c.made[name])
		return append(to, observation{c.portable(name, t), strings.Join(c.made[name], "/"), listingAspect})
	case t.isDir() && (implied || t.ensured || paths.Within(name, c.root)):
		return to
	case t.isDir():
		return append(to, observation{c.portable(dir, t), base, directoryAspect})
	case t.before == nil && dir != c.top && paths.Within(dir, c.top) && c.isSearchedUpwards(base):
		return append(to, observation{"", base, upwardAspect})
	}
	return append(to, observation{c.portable(dir, t), base, entryAspect})
}

// isSearchedUpwards reports whether the gate looked for the name above the
// checkout in vain, as it would above any other checkout.
func (c *conclusion) isSearchedUpwards(name string) bool {
	return c.touches[path.Join(path.Dir(c.top), name)] != nil && !existsAbove(c.top, name)
}

// portable names a directory from the root if it moves with the checkout.
func (c *conclusion) portable(dir string, t *touch) string {
	if relative, err := filepath.Rel(c.root, dir); err == nil && (t.climbed || paths.Within(c.top, dir)) {
		return relative
	}
	return dir
}

// Disturbance returns a path that the gate depended on and that is no longer as
// the gate found it, or "". own is set if the gate itself rewrote it. Call it
// after the set's state has been taken.
func (r *Recorder) Disturbance() (disturbed string, own bool) {
	var others, rewritten []string
	for name, t := range r.touches {
		switch {
		case t.volatile:
		case t.written && t.read:
			rewritten = append(rewritten, name)
		case t.observed && (changed(name, t.before) || t.names != nil && r.listingChanged(name, t.names)):
			others = append(others, name)
		}
	}
	if len(others) > 0 {
		return slices.Min(others), false
	} else if len(rewritten) > 0 {
		return slices.Min(rewritten), true
	}
	return "", false
}

func (r *Recorder) listingChanged(dir string, before []string) bool {
	leftOut := strings.Join(r.leftOut[dir], "/")
	counted := func(names []string) []string {
		return slices.DeleteFunc(listed(names, leftOut), func(name string) bool {
			return r.places.isVolatile(path.Join(dir, name)) || !slices.Contains(before, name) && isTaggedCache(path.Join(dir, name))
		})
	}
	now := readNames(dir)
	return !slices.Equal(before, now) && !slices.Equal(counted(slices.Clone(before)), counted(now))
}

func changed(name string, before fs.FileInfo) bool {
	now, _ := os.Lstat(name)
	if before == nil || now == nil {
		return (before == nil) != (now == nil)
	}
	if !before.Mode().IsRegular() && before.Mode()&fs.ModeSymlink == 0 {
		return before.Mode().Type() != now.Mode().Type()
	}
	return !os.SameFile(before, now) || before.Size() != now.Size() || changeTime(before) != changeTime(now)
}
