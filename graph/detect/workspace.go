package detect

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// Kind is the ecosystem that a member belongs to.
type Kind int

// The kinds of Member. JS is npm, Yarn, Bun, pnpm and Deno; Python is uv.
const (
	JS Kind = iota
	Go
	Cargo
	Python
)

// KindNames returns what "workspace:KIND" calls each kind, by kind.
func KindNames() []string { return []string{JS: "js", Go: "go", Cargo: "cargo", Python: "uv"} }

func (k Kind) String() string { return KindNames()[k] }

// Member is a package of a workspace. A directory that belongs to workspaces
// of two kinds is a member of each.
type Member struct {
	Dir   string // clean, slash-separated and relative to the root
	Name  string
	Kind  Kind
	Needs []int // indexes of the members that it depends on, ascending

	// Shared is set if every member of its kind can reach it undeclared: a
	// JavaScript root depends on it, or it is a Cargo patch.
	Shared bool
	// Auxiliary is set on what is no package, though packages may depend on
	// it: a JavaScript root, an unlisted path dependency, a directory outside
	// the root. Only MembersAndAuxiliaries returns these.
	Auxiliary bool
}

// Members returns the members of the workspaces declared in root, by Dir and
// then Kind, and none if there is no workspace. It starts no process.
func Members(root string) ([]Member, error) {
	all, err := MembersAndAuxiliaries(root)
	count := slices.IndexFunc(all, func(m Member) bool { return m.Auxiliary })
	if count < 0 {
		return all, err
	}
	for i := range count {
		all[i].Needs = slices.DeleteFunc(all[i].Needs, func(need int) bool { return need >= count })
	}
	return all[:count], nil
}

// MembersAndAuxiliaries is Members followed by the auxiliaries, so that no
// chain of dependencies has a gap.
func MembersAndAuxiliaries(root string) ([]Member, error) {
	var all []*memberNode
	for kind, read := range [...]func(*memberSet) error{JS: readJSWorkspace, Go: readGoWorkspace, Cargo: readCargoWorkspace, Python: readUVWorkspace} {
		set := &memberSet{root: root, kind: Kind(kind), byDir: map[string]*memberNode{}, byName: map[string][]*memberNode{}}
		if err := read(set); err != nil {
			return nil, err
		}
		set.linkNames()
		all = append(all, set.nodes...)
	}
	slices.SortFunc(all, func(a, b *memberNode) int {
		if a.Auxiliary != b.Auxiliary {
			if a.Auxiliary {
				return 1
			}
			return -1
		}
		return cmp.Or(strings.Compare(a.Dir, b.Dir), cmp.Compare(a.Kind, b.Kind))
	})
	for i, node := range all {
		node.index = i
	}
	members := make([]Member, len(all))
	for i, node := range all {
		needs := slices.Grow(node.Needs, len(node.edges))
		for _, target := range node.edges {
			if target != node {
				needs = append(needs, target.index)
			}
		}
		slices.Sort(needs)
		members[i] = node.Member
		members[i].Needs = slices.Compact(needs)
	}
	for _, node := range all {
		if node.Kind == JS && node.Dir == "." {
			for _, need := range members[node.index].Needs {
				members[need].Shared = true
			}
		}
	}
	return members, nil
}

// memberNode is a member while its workspace is read.
type memberNode struct {
	Member
	found bool              // it has a manifest
	names []string          // the dependencies that it declares or imports
	paths []string          // the directories that it depends on, from the root
	alias map[string]string // names that it redirects to directories, for the whole workspace
	edges []*memberNode
	index int
}

// memberSet gathers the members of one kind.
type memberSet struct {
	root   string
	kind   Kind
	nodes  []*memberNode
	byDir  map[string]*memberNode
	byName map[string][]*memberNode
}

// gather reads the listed directories that have a manifest, and then every
// directory that they lead to by path. read is called in parallel.
func (s *memberSet) gather(listed []string, read func(*memberNode) error) error {
	for dirs, reached := listed, false; len(dirs) > 0; reached = true {
		var round []*memberNode
		for _, dir := range dirs {
			if s.byDir[dir] == nil {
				s.byDir[dir] = &memberNode{Member: Member{Dir: dir, Kind: s.kind, Auxiliary: reached || liesOutside(dir)}}
				round = append(round, s.byDir[dir])
			}
		}
		if err := inParallel(len(round), func(i int) error { return read(round[i]) }); err != nil {
			return err
		}
		first := len(s.nodes)
		for _, node := range round {
			if !node.found && (!reached || !isDirectory(s.file(node.Dir))) {
				delete(s.byDir, node.Dir)
				continue
			}
			s.nodes = append(s.nodes, node)
			s.byName[node.Name] = append(s.byName[node.Name], node)
		}
		dirs = nil
		for _, node := range s.nodes[first:] {
			dirs = slices.AppendSeq(append(dirs, node.paths...), maps.Values(node.alias))
		}
	}
	s.linkPaths()
	return nil
}

func (s *memberSet) linkPaths() {
	for _, node := range s.nodes {
		for name, dir := range node.alias {
			if target := s.byDir[dir]; target != nil && !slices.Contains(s.byName[name], target) {
				s.byName[name] = append(s.byName[name], target)
			}
		}
		for _, dir := range node.paths {
			if target := s.byDir[dir]; target != nil {
				node.edges = append(node.edges, target)
			}
			// "link:../lib/dist" is built from lib.
			if owner := s.owner(dir); owner != nil && s.kind == JS {
				node.edges = append(node.edges, owner)
			}
		}
	}
}

func (s *memberSet) linkNames() {
	for _, node := range s.nodes {
		node.edges = slices.Grow(node.edges, len(node.names))
		for _, name := range node.names {
			if name != "" {
				node.edges = append(node.edges, s.byName[name]...)
			}
		}
	}
}

// owner returns the innermost package below the root that is or holds name, or nil.
func (s *memberSet) owner(name string) *memberNode {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if node := s.byDir[name]; node != nil && !node.Auxiliary {
			return node
		}
	}
	return nil
}

func (n *memberNode) redirect(name, dir string) {
	if n.alias == nil {
		n.alias = map[string]string{}
	}
	n.alias[name] = dir
}

func liesOutside(dir string) bool { return dir == ".." || strings.HasPrefix(dir, "../") }
