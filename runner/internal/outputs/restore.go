package outputs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// Restoration is the changes that turn a site into what a listing says. Its
// paths lead from the project's root.
type Restoration struct {
	site     Site
	removals []string
	// leftovers are the removed files that nothing replaces.
	leftovers []hashing.Entry
	writes    map[string][]hashing.Entry // by directory
}

// Plan compares the site with a listing, and changes nothing. It refuses a
// listing that reaches outside the gate's outputs, and one that could cost the
// user a file: the gate must then run, and do what it does.
func (s Site) Plan(listing []byte) (*Restoration, error) {
	wanted, err := s.validate(listing)
	if err != nil {
		return nil, err
	}
	r := &Restoration{site: s, writes: map[string][]hashing.Entry{}}
	for e := range s.Tree.Entries() {
		absolute := filepath.Join(s.Dir, e.Path)
		name, _ := paths.Below(s.Root, absolute)
		want, replaced := wanted[name]
		if want.Path = e.Path; replaced && want == e {
			delete(wanted, name)
			continue
		}
		switch tracked, ignored := s.GitState(absolute); {
		case e.Mode.IsDir():
		case tracked:
			return nil, fmt.Errorf("%s is tracked by git, and differs from the stored output", name)
		case !replaced && !ignored:
			return nil, fmt.Errorf("%s is not among the stored outputs, and git does not ignore it", name)
		case (!replaced || !ignored) && e.Mode.IsRegular():
			r.leftovers = append(r.leftovers, hashing.Entry{Path: name, Digest: e.Digest})
		}
		r.removals = append(r.removals, name)
	}
	for name, e := range wanted {
		e.Path = path.Base(name)
		r.writes[path.Dir(name)] = append(r.writes[path.Dir(name)], e)
	}
	return r, nil
}

func (s Site) validate(listing []byte) (map[string]hashing.Entry, error) {
	entries, err := decode(listing)
	wanted := make(map[string]hashing.Entry, len(entries))
	for _, e := range entries {
		name, inside := paths.Below(s.Root, filepath.Join(s.Dir, e.Path))
		if !inside || !s.Tree.Selects(s.Dir, e) {
			return nil, fmt.Errorf("the stored output %q is not among the gate's outputs", e.Path)
		}
		wanted[name] = e
	}
	// Nothing may be written through a link that the listing itself makes.
	for name := range wanted {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if e, listed := wanted[dir]; listed && !e.Mode.IsDir() {
				return nil, errMalformed
			}
		}
	}
	return wanted, err
}

// Apply makes the changes. If it fails, the outputs are partly restored.
func (r *Restoration) Apply(read func(hashing.Digest, io.Writer) error) error {
	// What another pass left is in the store. Anything else may be the user's only copy.
	for _, e := range r.leftovers {
		if read(e.Digest, io.Discard) != nil {
			return fmt.Errorf("%s would be lost, and no stored pass holds it", e.Path)
		}
	}
	root, err := os.OpenRoot(r.site.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range r.removals {
		if err := root.Remove(name); err != nil {
			return err
		}
		r.removeEmptied(root, path.Dir(name))
	}
	dirs := slices.Sorted(maps.Keys(r.writes))
	errs := make([]error, len(dirs))
	r.site.Each(len(dirs), func(i int) { errs[i] = r.fill(root, dirs[i], read) })
	return first(errs)
}

// removeEmptied removes the directories of outputs that a removal has left empty.
func (r *Restoration) removeEmptied(root *os.Root, dir string) {
	for ; dir != "." && r.writes[dir] == nil; dir = path.Dir(dir) {
		if !r.site.Tree.Selects(r.site.Root, hashing.Entry{Path: dir, Mode: fs.ModeDir}) || root.Remove(dir) != nil {
			return
		}
	}
}

func (r *Restoration) fill(root *os.Root, name string, read func(hashing.Digest, io.Writer) error) error {
	if err := root.MkdirAll(name, 0o777); err != nil {
		return err
	}
	dir, err := openFolder(root, name)
	if err != nil {
		return err
	}
	defer dir.close()
	entries := r.writes[name]
	errs := make([]error, len(entries))
	write := func(i int) { errs[i] = create(root, dir, entries[i], read) }
	// The kernel makes one file at a time in a directory, so only a large one is worth sharing.
	if len(entries) > 256 {
		r.site.Each(len(entries), write)
	} else {
		for i := range entries {
			write(i)
		}
	}
	return first(errs)
}

// create never replaces anything: what is in the way was not among the outputs.
func create(root *os.Root, dir *folder, e hashing.Entry, read func(hashing.Digest, io.Writer) error) error {
	switch e.Mode.Type() {
	case fs.ModeDir:
		return root.MkdirAll(path.Join(dir.name, e.Path), 0o777)
	case fs.ModeSymlink:
		return root.Symlink(e.Target, path.Join(dir.name, e.Path))
	}
	file, err := dir.create(e.Path, e.Mode)
	if err != nil {
		return err
	}
	if err = errors.Join(read(e.Digest, file), file.Close()); err != nil {
		_ = root.Remove(path.Join(dir.name, e.Path))
	}
	return err
}
