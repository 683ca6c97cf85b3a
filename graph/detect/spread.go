package detect

import (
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

// spread runs a gate in each of the members at dirs, which the marker file tells from other folders.
func (d *drafter) spread(s *site, gate proposal, dirs []string, marker string) []proposal {
	if len(dirs) == 0 {
		return nil
	}
	if s.dir == "." {
		members, _ := d.members()
		if gate.each = []string{everyMember}; len(dirs) < len(members) || !isManifest(marker) {
			gate.each = s.globsFor(dirs, marker)
		}
		return []proposal{gate}
	}
	// Only the top's workspace has edges, so here each member is keyed on all of them.
	gates := make([]proposal, len(dirs))
	for i, dir := range dirs {
		up, _ := filepath.Rel(dir, ".")
		gates[i] = gate
		gates[i].name, gates[i].dir = gate.name+"-"+nameOf(path.Join(s.dir, dir)), dir
		gates[i].needs, gates[i].inputs = nil, []string{"auto", filepath.ToSlash(up)}
	}
	return gates
}

func isManifest(name string) bool {
	return name == "package.json" || name == "go.mod" || name == "Cargo.toml" || name == "pyproject.toml"
}

// globsFor returns globs that match just dirs today, and their new siblings tomorrow.
func (s *site) globsFor(dirs []string, marker string) []string {
	var globs, exceptions []string
	wanted, seen := make(map[string]bool, len(dirs)), map[string]bool{}
	for _, dir := range dirs {
		wanted[dir] = true
	}
	for _, dir := range dirs {
		parent := path.Dir(dir)
		if parent == "." {
			globs = append(globs, path.Join(hashing.Literal(dir), marker))
			continue
		} else if seen[parent] {
			continue
		}
		seen[parent] = true
		globs = append(globs, hashing.Literal(parent)+"/*/"+marker)
		for _, entry := range s.below(parent).entries {
			if sibling := parent + "/" + entry.Name(); !wanted[sibling] {
				if matches, _ := filepath.Glob(filepath.Join(hashing.Literal(s.path(sibling)), marker)); matches != nil {
					exceptions = append(exceptions, "!"+hashing.Literal(sibling))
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
