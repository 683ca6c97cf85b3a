package observe

import (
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
	origins  map[string]origin   // memo of originOf
	made     map[string][]string // the gate's own names, by directory
}

// Conclude returns what the gate depended on. isOutput knows the paths that the
// gate is declared to write.
func (r *Recorder) Conclude(root string, isOutput func(path string, isDir bool) bool) Set {
	c := &conclusion{r, root, isOutput, map[string]origin{}, map[string][]string{}}
	for name, t := range r.touches {
		if t.written && (t.observed || t.isDir()) && !t.ensured && t.isIntact(name) { // it could have written, or tried in vain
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

func (t *touch) isIntact(name string) bool {
	if !t.isDir() {
		return t.before != nil && !changed(name, t.before)
	}
	now, err := os.Lstat(name)
	return err == nil && os.SameFile(t.before, now)
}

func (c *conclusion) isIgnored(name string, t *touch) bool {
	if c.ranGit && isGitState(name) && !t.isDir() && !c.places.isVolatile(name) && c.originOf(repositoryOf(name)) == given { // git refreshes its index as it reads it
		t.volatile = true
		return false
	}
	if t.written || t.isDir() && name != c.top && paths.Within(name, c.top) {
		return true
	}
	return c.isIgnoredPlace(name) || (t.before == nil || t.isDir()) && t.names == nil && c.places.leadsToVolatile(name)
}

func (c *conclusion) isIgnoredPlace(name string) bool {
	t := c.touches[name]
	if c.places.isVolatile(name) || c.declared(name, t.isDir()) {
		return true
	}
	// What it sought in vain in a folder of its own, such as a config, may be put there later.
	from := c.originOf(name)
	return from == cached || from == made && (t.before != nil || changed(name, nil))
}

// origin says whose a path is.
type origin byte

const (
	given  origin = iota
	made          // it lies in a directory that the gate made
	cached        // it is or lies in a tool's cache
)

func (c *conclusion) originOf(name string) origin {
	from, known := c.origins[name]
	if known || paths.Within(name, c.root) {
		return from
	}
	t, parent := c.touches[name], c.touches[path.Dir(name)]
	switch from = c.originOf(path.Dir(name)); {
	case from == cached:
	case isScratchName(path.Base(name)) || t != nil && (t.isDir() || t.entered) && isTaggedCache(name):
		from = cached
	case parent != nil && parent.written:
		from = made
	}
	c.origins[name] = from
	return from
}

func (c *conclusion) appendObservations(to []observation, name string, t *touch, implied bool) []observation {
	dir, base := path.Dir(name), path.Base(name)
	switch {
	case t.names != nil:
		slices.Sort(c.made[name])
		return append(to, observation{c.portable(name, t), strings.Join(c.made[name], "/"), listingAspect})
	case t.isDir() && base == "node_modules" && !implied && holdsOnlyCaches(name): // which counts as absent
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
