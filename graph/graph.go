// Package graph validates, selects and orders gates. It does no I/O.
package graph

import (
	"cmp"
	"slices"
)

// Graph is a set of uniquely named gates whose dependencies exist and form no
// cycle. It is safe for concurrent use; its gates must not be modified.
type Graph struct {
	gates  []Gate // in config order, as are the indexes below
	byName map[string]int
	needs  [][]int
	// byCost is the verdict's order; topological puts dependencies first.
	byCost, topological []int
}

// New builds the graph of gates, which are given in config order and which it
// keeps. The error is a Problems.
func New(gates []Gate) (*Graph, error) {
	g := &Graph{gates: gates}
	problems := slices.Concat(g.indexNames(), g.linkDependencies(), g.sortTopologically())
	if len(problems) > 0 {
		return nil, problems
	}
	g.byCost = make([]int, len(gates))
	for i := range g.byCost {
		g.byCost[i] = i
	}
	slices.SortFunc(g.byCost, func(a, b int) int {
		return cmp.Or(cmp.Compare(gates[a].Cost, gates[b].Cost), a-b)
	})
	return g, nil
}

// Gates lists every gate, disabled ones too, by cost and then in config order.
func (g *Graph) Gates() []*Gate {
	gates := make([]*Gate, len(g.byCost))
	for i, index := range g.byCost {
		gates[i] = &g.gates[index]
	}
	return gates
}

func (g *Graph) indexNames() (problems Problems) {
	g.byName = make(map[string]int, len(g.gates))
	for i := range g.gates {
		name := g.gates[i].Name
		if _, taken := g.byName[name]; taken {
			problems = append(problems, Problem{Kind: DuplicateName, Gate: i, graph: g})
			continue
		}
		g.byName[name] = i
	}
	return problems
}

// linkDependencies fills needs, one entry for each of DependsOn. An unknown name is -1.
func (g *Graph) linkDependencies() (problems Problems) {
	g.needs = make([][]int, len(g.gates))
	for i := range g.gates {
		g.needs[i] = make([]int, len(g.gates[i].DependsOn))
		for edge, name := range g.gates[i].DependsOn {
			target, known := g.byName[name]
			if !known {
				target = -1
				problems = append(problems, Problem{Kind: UnknownDependency, Gate: i, Edge: edge, graph: g})
			}
			g.needs[i][edge] = target
		}
	}
	return problems
}

// sortTopologically searches depth first, on a stack of its own because chains
// can be long. One cycle is reported for each search, which keeps it linear.
func (g *Graph) sortTopologically() (problems Problems) {
	const unseen, onPath, done = 0, 1, 2
	state := make([]uint8, len(g.gates))
	nextEdge := make([]int, len(g.gates))
	g.topological = make([]int, 0, len(g.gates))
	var path []int
	for root := range g.gates {
		if state[root] != unseen {
			continue
		}
		path, state[root] = append(path, root), onPath
		reported := false
		for len(path) > 0 {
			gate := path[len(path)-1]
			edge := nextEdge[gate]
			if edge == len(g.needs[gate]) {
				path, state[gate] = path[:len(path)-1], done
				g.topological = append(g.topological, gate)
				continue
			}
			nextEdge[gate]++
			switch target := g.needs[gate][edge]; {
			case target < 0:
			case state[target] == unseen:
				path, state[target] = append(path, target), onPath
			case state[target] == onPath && !reported:
				reported = true
				cycle := slices.Clone(path[slices.Index(path, target):])
				problems = append(problems, Problem{Kind: Cycle, Gate: gate, Edge: edge, graph: g, cycle: cycle})
			}
		}
	}
	return problems
}
