package graph

import (
	"cmp"
	"fmt"
	"strings"
)

// ProblemKind is a way in which gates fail to form a graph.
type ProblemKind int

// The kinds of Problem.
const (
	DuplicateName ProblemKind = iota
	UnknownDependency
	Cycle
)

// Problem is one fault in the gates given to New.
type Problem struct {
	Kind ProblemKind
	// Gate indexes the gates given to New. Edge indexes that gate's DependsOn,
	// except for a DuplicateName.
	Gate, Edge int

	graph *Graph
	cycle []int
}

// Error words the problem. It may search every name, so it is not done beforehand.
func (p Problem) Error() string {
	gate := &p.graph.gates[p.Gate]
	if p.Kind == DuplicateName {
		return fmt.Sprintf("duplicate gate name %q", gate.Name)
	}
	if p.Kind == UnknownDependency {
		name := gate.DependsOn[p.Edge]
		return fmt.Sprintf("gate %q depends on unknown gate %q%s", cmp.Or(gate.Family, gate.Name), name, p.graph.suggest(name))
	}
	names := make([]string, len(p.cycle))
	for i, index := range p.cycle {
		names[i] = p.graph.gates[index].Name
	}
	return "dependency cycle: " + strings.Join(append(abridge(names), names[0]), " -> ")
}

// Problems is every fault that New found.
type Problems []Problem

// Error words the first problem and counts the others.
func (ps Problems) Error() string {
	if len(ps) == 1 {
		return ps[0].Error()
	}
	return fmt.Sprintf("%s (+%d more)", ps[0], len(ps)-1)
}
