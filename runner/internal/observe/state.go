package observe

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/memo"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// Survey takes the states of sets from one snapshot. It is safe for concurrent use.
type Survey struct {
	Snapshot *hashing.Snapshot
	chunks   memo.Table[hashing.Digest, hashing.Digest]
}

// State is what one observation finds.
type State struct {
	// Label is a path, from the root if it is in the project, or else says what was observed.
	Label string
	// Entry has no Path. For what is not a file or a link it is a mode and a digest of the finding.
	hashing.Entry
}

// Digest sums up the state of everything in the set.
func (s *Survey) Digest(set Set) hashing.Digest {
	chunks := set.chunks()
	data := make([]byte, len(chunks)*len(hashing.Digest{}))
	s.Snapshot.Each(len(chunks), func(i int) {
		digest := s.chunks.Get(hashing.Sum([]byte(chunks[i])), func() hashing.Digest {
			found := make([]byte, 0, 1024)
			s.visit(chunks[i], func(_ observation, e hashing.Entry) {
				mode := e.Mode.Type() | e.Mode&0o100
				found = hashing.AppendText(append(append(found, byte(mode), byte(mode>>16), byte(mode>>24)), e.Digest[:]...), e.Target)
			})
			return hashing.Sum(found)
		})
		copy(data[i*len(digest):], digest[:])
	})
	return hashing.Sum(data)
}

// States lists what the set's observations find. Absent paths are left out.
func (s *Survey) States(set Set) []State {
	var states []State
	for _, chunk := range set.chunks() {
		s.visit(chunk, func(o observation, e hashing.Entry) {
			label := path.Join(o.dir, o.name)
			switch {
			case e.Mode == hashing.Absent:
				return
			case o.aspect == listingAspect:
				label = "the listing of " + o.dir
			case o.aspect == upwardAspect:
				label = o.name + " above the checkout"
			}
			states = append(states, State{label, e})
		})
	}
	return states
}

func (s *Survey) visit(chunk string, found func(observation, hashing.Entry)) {
	observations := slices.Collect(observationsIn(chunk))
	if len(observations) == 0 {
		return
	}
	dir := paths.From(s.Snapshot.Root, observations[0].dir)
	var names []string
	for _, o := range observations {
		if o.aspect == entryAspect {
			names = append(names, o.name)
		}
	}
	entries := s.Snapshot.Inspect(dir, names)
	for _, o := range observations {
		e := hashing.Entry{Mode: hashing.Absent}
		switch o.aspect {
		case entryAspect:
			if e, entries = entries[0], entries[1:]; e.Mode == fs.ModeDir && holdsOnlyCaches(filepath.Join(dir, o.name)) {
				e.Mode = hashing.Absent
			}
		case directoryAspect:
			if info, err := os.Stat(filepath.Join(dir, o.name)); err == nil {
				e.Mode = info.Mode().Type()
			}
		case listingAspect:
			if names, ok := s.Snapshot.Names(dir); ok {
				e = hashing.Entry{Mode: fs.ModeDir, Digest: hashing.Sum([]byte(strings.Join(listed(names, o.name), "/")))}
			}
		case upwardAspect:
			if existsAbove(s.Snapshot.Top(), o.name) {
				e.Mode = fs.ModeDir
			}
		}
		found(o, e)
	}
}

// listed returns the names that count in a listing.
func listed(names []string, leftOut string) []string {
	own := strings.Split(leftOut, "/")
	return slices.DeleteFunc(names, func(name string) bool {
		_, made := slices.BinarySearch(own, name)
		return made || isScratchName(name) || name == "node_modules"
	})
}

func existsAbove(dir, name string) bool {
	for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
		if _, err := os.Lstat(filepath.Join(parent, name)); err == nil {
			return true
		}
	}
	return false
}
