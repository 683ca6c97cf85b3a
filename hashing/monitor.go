package hashing

import (
	"maps"
	"path/filepath"
	"strings"
	"sync"
)

// Monitor hears of changes on disk, so that a snapshot can inherit from the one
// before it all that has not changed. What it does not promise to hear of is
// looked at afresh by every snapshot.
type Monitor interface {
	// WatchDirectory promises to report any change to the directory's entries, or returns false.
	WatchDirectory(dir string) bool
	// WatchFile promises to report a new link to a file in a watched directory,
	// as a change to that directory, or returns false.
	WatchFile(dir, name string) bool
	// Changes returns all that has happened since it was last called, up to this moment.
	Changes() Changes
}

// Changes is what a snapshot cannot inherit.
type Changes struct {
	// All is set if changes may have been missed.
	All bool
	// Directories have had an entry changed. In Trees, anything may have.
	Directories, Trees map[string]bool
	// Idle is set if no watch was asked for meanwhile, so that nothing has been looked at.
	Idle bool
}

// Add notes a change to the name in dir. below is set if the name may be, or
// have been, another directory.
func (c *Changes) Add(dir, name string, below bool) {
	if c.Directories == nil {
		c.Directories, c.Trees = map[string]bool{}, map[string]bool{}
	}
	c.Directories[dir] = true
	if name == ignoreFile || name == ".git" {
		c.Trees[dir] = true
	} else if below {
		c.Trees[join(dir, name)] = true
	}
}

// succession is what a monitored scanner keeps between snapshots.
type succession struct {
	taking sync.Mutex
	latest *Snapshot

	mu         sync.Mutex
	distrusted Changes
}

// distrust keeps the next snapshot from inheriting what this one found at the name in dir.
func (s *Scanner) distrust(dir, name string) {
	if s.Monitor != nil {
		s.succession.mu.Lock()
		defer s.succession.mu.Unlock()
		s.succession.distrusted.Add(dir, name, false)
	}
}

// inherit gives a new snapshot the folders, and so the nodes, that still hold.
func (s *Scanner) inherit(next *Snapshot) {
	s.succession.taking.Lock()
	defer s.succession.taking.Unlock()
	previous, changes := s.succession.latest, s.Monitor.Changes()
	s.succession.latest = next
	var kept map[string]*folder
	if s.gitHolds() && !changes.All && previous != nil {
		kept = previous.folders.Clone()
	}
	// An earlier snapshot may have looked, and be yet to say that it distrusts what it saw.
	if !changes.Idle {
		for dir, f := range kept {
			if f.busy() {
				s.distrust(dir, "")
			}
		}
	}
	s.succession.mu.Lock()
	distrusted := s.succession.distrusted
	s.succession.distrusted = Changes{}
	s.succession.mu.Unlock()
	if kept == nil {
		return
	}
	// A node holds the digests of those below it, so a change reaches every folder above.
	stale := map[string]bool{}
	for _, dirs := range [...]map[string]bool{changes.Directories, distrusted.Directories} {
		for dir := range dirs {
			for ; !stale[dir]; dir = filepath.Dir(dir) {
				stale[dir] = true
			}
		}
	}
	trees := map[string]bool{}
	maps.Copy(trees, changes.Trees)
	maps.Copy(trees, distrusted.Trees)
	for dir := range changes.Directories {
		if ignoreFileChanged(kept[dir]) {
			trees[dir] = true
		}
	}
	for dir := range stale {
		delete(kept, dir)
	}
	if len(trees) > 0 {
		maps.DeleteFunc(kept, func(dir string, _ *folder) bool { return s.isBelowAny(trees, dir) })
	}
	next.folders.Adopt(kept)
}

// busy reports whether the folder is being looked at.
func (f *folder) busy() bool {
	if !f.listed.Load() || !f.mu.TryLock() {
		return true
	}
	f.mu.Unlock()
	return false
}

// ignoreFileChanged finds a write through another link, whose event has no name.
func ignoreFileChanged(f *folder) bool {
	if f == nil || !f.listed.Load() {
		return false
	}
	i, found := f.find(ignoreFile)
	if !found {
		return false
	}
	now, err := statPath(join(f.path, ignoreFile))
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.at(i).current && (err != nil || now.linked || now.stamp != f.at(i).stamp)
}

func (s *Scanner) isBelowAny(trees map[string]bool, dir string) bool {
	for ; !trees[dir]; dir = dir[:strings.LastIndexByte(dir, filepath.Separator)] {
		if len(dir) <= len(s.top) {
			return false
		}
	}
	return true
}
