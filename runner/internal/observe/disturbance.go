package observe

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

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
		case t.observed && (changed(name, t.before) && (t.before != nil || !holdsOnlyCaches(name)) || t.names != nil && r.listingChanged(name, t)):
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

func (r *Recorder) listingChanged(dir string, t *touch) bool {
	if now, err := os.Lstat(dir); err == nil && t.before != nil && changeTime(now) == changeTime(t.before) {
		return false
	}
	before := t.names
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
