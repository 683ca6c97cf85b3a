package runner

import (
	"cmp"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// closure is the Merkle node over the sources of some packages and of all that they depend on.
type closure struct {
	digest hashing.Digest
	doubt  error
}

// groupsSeenBy returns the packages that a gate's package depends on directly.
// In a cycle it is among them itself.
func groupsSeenBy(gate *graph.Gate) []*graph.Group {
	if gate.Package == nil || gate.Package.Group == nil {
		return nil
	}
	if group := gate.Package.Group; len(group.Packages) > 1 {
		return []*graph.Group{group}
	}
	return gate.Package.Group.Needs
}

// sourcesOf is all that git sees in a package: its dependents may read any of it.
func (v *view) sourcesOf(p *graph.Package) *hashing.Tree {
	return v.sources.Get(p, func() *hashing.Tree {
		dir, err := v.Resolve(p.Dir)
		if err != nil {
			dir = paths.From(v.Root, p.Dir) // the tree will be in doubt
		}
		return v.Match(dir, []string{graph.Auto})
	})
}

// closureOf takes time in proportion to the groups' number, as each is hashed once.
func (v *view) closureOf(groups []*graph.Group) closure {
	var all closure
	var data []byte
	for _, group := range groups {
		c := v.closures.Get(group, func() closure {
			c := v.closureOf(group.Needs)
			m := manifest{{digest: c.digest}}
			for _, p := range group.Packages {
				sources := v.sourcesOf(p)
				m, c.doubt = append(m, item{label: p.Dir, digest: sources.Digest()}), cmp.Or(c.doubt, sources.Doubt())
			}
			return closure{m.hash(), c.doubt}
		})
		data, all.doubt = append(data, c.digest[:]...), cmp.Or(all.doubt, c.doubt)
	}
	if len(groups) > 0 {
		all.digest = hashing.Sum(data)
	}
	return all
}

// packagesSeenBy lists every package whose sources are in the gate's key.
func packagesSeenBy(gate *graph.Gate) []*graph.Package {
	var packages []*graph.Package
	visited := map[*graph.Group]bool{}
	var visit func([]*graph.Group)
	visit = func(groups []*graph.Group) {
		for _, group := range groups {
			if !visited[group] {
				visited[group] = true
				packages = append(packages, group.Packages...)
				visit(group.Needs)
			}
		}
	}
	visit(groupsSeenBy(gate))
	return packages
}
