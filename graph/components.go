package graph

import "slices"

// Components is a directed graph with each cycle drawn together into one component.
type Components struct {
	// Of gives each node's component.
	Of []int
	// Nodes lists each component's nodes, and Needs the other components that
	// they have edges to. Both ascend, and a component follows all that it needs.
	Nodes, Needs [][]int
}

// Condense finds the strongly connected components of the graph in which node i
// has the edges needs[i]. It is Tarjan's algorithm.
func Condense(needs [][]int) Components {
	c := Components{Of: slices.Repeat([]int{-1}, len(needs))}
	// low is the lowest place on the stack that a node reaches, counted from 1.
	low := make([]int, len(needs))
	var stack []int
	var visit func(node int)
	visit = func(node int) {
		stack = append(stack, node)
		place := len(stack)
		low[node] = place
		for _, need := range needs[node] {
			if low[need] == 0 {
				visit(need)
			}
			if c.Of[need] < 0 {
				low[node] = min(low[node], low[need])
			}
		}
		if low[node] == place {
			c.add(slices.Clone(stack[place-1:]), needs)
			stack = stack[:place-1]
		}
	}
	for node := range needs {
		if low[node] == 0 {
			visit(node)
		}
	}
	return c
}

func (c *Components) add(nodes []int, needs [][]int) {
	component := len(c.Nodes)
	for _, node := range nodes {
		c.Of[node] = component
	}
	others := make([]int, 0, len(needs[nodes[0]]))
	for _, node := range nodes {
		for _, need := range needs[node] {
			if c.Of[need] != component {
				others = append(others, c.Of[need])
			}
		}
	}
	slices.Sort(nodes)
	slices.Sort(others)
	c.Nodes, c.Needs = append(c.Nodes, nodes), append(c.Needs, slices.Compact(others))
}
