package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// markNamed marks the gates that the entries of Filter.Only stand for.
func (g *Graph) markNamed(only []string, choices []choice) error {
	var unknown []string
	for _, entry := range only {
		gates := g.resolve(entry)
		if len(gates) == 0 {
			unknown = append(unknown, entry)
		}
		for _, i := range gates {
			choices[i].named = true
		}
	}
	if len(unknown) > 0 {
		return fmt.Errorf("unknown gate(s): %s%s", strings.Join(unknown, ", "), g.suggest(unknown[0]))
	}
	return nil
}

// resolve takes an entry for a gate's name, or else a family's, or else a glob.
func (g *Graph) resolve(entry string) []int {
	if i, known := g.byName[entry]; known {
		return []int{i}
	}
	var family, matches []int
	// Without slashes to stop at, a star matches all of a name.
	glob := strings.ReplaceAll(entry, "/", "\x00")
	for i := range g.gates {
		gate := &g.gates[i]
		if gate.Family != "" && gate.Family == entry {
			family = append(family, i)
		} else if matched, _ := doublestar.Match(glob, strings.ReplaceAll(gate.Name, "/", "\x00")); matched && !gate.Disabled {
			matches = append(matches, i)
		}
	}
	if len(family) == 0 {
		return matches
	}
	if slices.ContainsFunc(family, func(i int) bool { return !g.gates[i].Disabled }) {
		return slices.DeleteFunc(family, func(i int) bool { return g.gates[i].Disabled })
	}
	return family
}

// suggest offers a family in place of its gates, unless name is meant for one of them.
func (g *Graph) suggest(name string) string {
	names := make([]string, len(g.gates))
	for i := range g.gates {
		if names[i] = g.gates[i].Family; names[i] == "" || strings.Contains(name, ":") {
			names[i] = g.gates[i].Name
		}
	}
	return Suggest(name, slices.Compact(names))
}
