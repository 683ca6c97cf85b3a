package config

import (
	"maps"
	"slices"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/graph/detect"
)

// packageSet is the directories that gates are made for, and all that they depend on.
type packageSet struct {
	list  []graph.Package // by Dir
	index map[string]int
	// order has the declared edges, which "^name" follows. Groups have the shared members too.
	order graph.Components
}

// newPackageSet joins the members of every kind by directory. Of dirs, those
// that are no member become packages without edges.
func newPackageSet(members []detect.Member, dirs []string) *packageSet {
	s := &packageSet{index: make(map[string]int, len(members))}
	for _, member := range members {
		s.index[member.Dir] = 0
	}
	for _, dir := range dirs {
		s.index[dir] = 0
	}
	s.list = make([]graph.Package, len(s.index))
	for i, dir := range slices.Sorted(maps.Keys(s.index)) {
		s.list[i].Dir, s.index[dir] = dir, i
	}
	packageOf := make([]int, len(members))
	for i, member := range members {
		packageOf[i] = s.index[member.Dir]
	}
	needs := make([][]int, len(s.list))
	for i, member := range members {
		from := packageOf[i]
		needs[from] = slices.Grow(needs[from], len(member.Needs))
		for _, need := range member.Needs {
			needs[from] = append(needs[from], packageOf[need])
		}
	}
	s.order = graph.Condense(needs)
	if addSharedEdges(needs, members, packageOf) {
		s.setGroups(graph.Condense(needs))
	} else {
		s.setGroups(s.order)
	}
	return s
}

// addSharedEdges lets every member reach the shared ones of its kind. It goes
// by way of the first of them, which keeps the edges few.
func addSharedEdges(needs [][]int, members []detect.Member, packageOf []int) (added bool) {
	hubs := map[detect.Kind]int{}
	for i, member := range members {
		if hub, found := hubs[member.Kind]; member.Shared && found {
			needs[hub] = append(needs[hub], packageOf[i])
		} else if member.Shared {
			hubs[member.Kind] = packageOf[i]
		}
	}
	for i, member := range members {
		if hub, found := hubs[member.Kind]; found {
			needs[packageOf[i]] = append(needs[packageOf[i]], hub)
		}
	}
	return len(hubs) > 0
}

// setGroups orders Needs by directory, so that no other package has a say in their order.
func (s *packageSet) setGroups(components graph.Components) {
	groups := make([]graph.Group, len(components.Nodes))
	for i := range groups {
		group := &groups[i]
		for _, node := range components.Nodes[i] {
			group.Packages, s.list[node].Group = append(group.Packages, &s.list[node]), group
		}
		needs := components.Needs[i]
		slices.SortFunc(needs, func(a, b int) int { return components.Nodes[a][0] - components.Nodes[b][0] })
		group.Needs = slices.Grow(group.Needs, len(needs))
		for _, need := range needs {
			group.Needs = append(group.Needs, &groups[need])
		}
	}
}

// family is the gates that one entry with "each" stands for.
type family struct {
	packages *packageSet
	members  []int    // ascending indexes of packages
	names    []string // by package; empty where a package has no such gate
	upstream [][]int  // by component; nil until it is worked out
}

// above returns the family's packages that a component depends on, passing
// through those that have no such gate.
func (f *family) above(component int) []int {
	if known := f.upstream[component]; known != nil {
		return known
	}
	order := &f.packages.order
	found := make([]int, 0, len(order.Needs[component]))
	for _, need := range order.Needs[component] {
		before := len(found)
		for _, node := range order.Nodes[need] {
			if f.names[node] != "" {
				found = append(found, node)
			}
		}
		if len(found)-before < len(order.Nodes[need]) {
			found = append(found, f.above(need)...)
		}
	}
	slices.Sort(found)
	f.upstream[component] = slices.Compact(found)
	return f.upstream[component]
}

func (s *packageSet) newFamily(name string, dirs []string) *family {
	f := &family{packages: s, members: make([]int, len(dirs)), names: make([]string, len(s.list)), upstream: make([][]int, len(s.order.Nodes))}
	for i, dir := range dirs {
		f.members[i] = s.index[dir]
		f.names[f.members[i]] = name + ":" + dir
	}
	return f
}
