package detect

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// everyMember is the value of "each" that stands for the whole workspace.
const everyMember = "workspace"

// memberDirs returns, from s, the members of the workspace of one kind there.
func (d *drafter) memberDirs(s *site, kind Kind) (dirs []string, err error) {
	var members []Member
	if s.dir == "." {
		members, err = d.members()
	} else {
		members, err = Members(s.path("."))
	}
	for _, member := range members {
		if member.Kind == kind {
			dirs = append(dirs, member.Dir)
		}
	}
	return dirs, err
}

func (d *drafter) hasWorkspace(kind Kind) bool {
	members, _ := d.members() // whoever drafts the workspace reports its error
	return slices.ContainsFunc(members, func(m Member) bool { return m.Kind == kind })
}

// spread runs a gate in the members of one kind, which are at dirs today and hold the marker file.
func (d *drafter) spread(s *site, gate proposal, kind Kind, dirs []string, marker string) (gates []proposal) {
	if s.dir == "." {
		members, _ := d.members()
		// A recipe passes over the members of other kinds by itself.
		if gate.each = []string{everyMember}; gate.recipe == "" && len(dirs) < len(members) {
			gate.each[0] += ":" + kind.String()
		}
		return []proposal{gate}
	}
	// Only the top's workspace has edges, so here each member is keyed on all of them.
	byWayUp := map[string][]string{}
	for _, dir := range dirs {
		up, _ := filepath.Rel(dir, ".")
		byWayUp[filepath.ToSlash(up)] = append(byWayUp[filepath.ToSlash(up)], dir)
	}
	for _, up := range slices.Sorted(maps.Keys(byWayUp)) {
		gate.each, gate.needs, gate.inputs = s.globsFor(byWayUp[up], marker), nil, []string{"auto", up}
		gates = append(gates, gate)
	}
	return gates
}

// IsManifest reports whether a file of this name can declare a member.
func IsManifest(name string) bool {
	switch name {
	case "package.json", "deno.json", "deno.jsonc", "go.mod", "Cargo.toml", "pyproject.toml":
		return true
	}
	return false
}

// globsFor returns globs, from the root, that match just dirs today, and their new siblings tomorrow.
func (s *site) globsFor(dirs []string, marker string) []string {
	var globs, exceptions []string
	wanted, seen := make(map[string]bool, len(dirs)), map[string]bool{}
	for _, dir := range dirs {
		wanted[dir] = true
	}
	for _, dir := range dirs {
		parent := path.Dir(dir)
		if dir == "." {
			globs = append(globs, path.Join(hashing.Literal(s.dir), marker))
			continue
		} else if seen[parent] {
			continue
		}
		seen[parent] = true
		globs = append(globs, path.Join(hashing.Literal(path.Join(s.dir, parent)), "*", marker))
		for _, entry := range s.below(parent).entries {
			if sibling := path.Join(parent, entry.Name()); !wanted[sibling] {
				if matches, _ := filepath.Glob(filepath.Join(hashing.Literal(s.path(sibling)), marker)); matches != nil {
					exceptions = append(exceptions, "!"+hashing.Literal(path.Join(s.dir, sibling)))
				}
			}
		}
	}
	return append(globs, exceptions...)
}

// withNeighbours returns "auto" and the projects outside s that its manifest
// reaches by a relative path, directly or not.
func (s *site) withNeighbours(manifest string) []string {
	inputs := []string{"auto"}
	for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
		from := s
		if queue[0] != "." {
			from = s.below(queue[0])
		}
		for word := range strings.FieldsFuncSeq(from.text(manifest), func(r rune) bool { return strings.ContainsRune(" \t\r\n\"':=", r) }) {
			if !strings.HasPrefix(word, "../") {
				continue
			}
			dir := path.Join(queue[0], word)
			if _, err := os.Stat(s.path(dir + "/" + manifest)); err == nil && strings.HasPrefix(dir, "..") &&
				!slices.Contains(inputs, hashing.Literal(dir)) {
				inputs, queue = append(inputs, hashing.Literal(dir)), append(queue, dir)
			}
		}
	}
	return inputs
}
