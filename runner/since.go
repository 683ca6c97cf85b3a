package runner

import (
	"path/filepath"
	"slices"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/graph/detect"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/memo"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// impact says which gates a set of changed paths can affect.
type impact struct {
	*view
	changed []string
	// rewired is set if a package may have been removed or renamed. Its
	// dependents are then broken, and today's graph no longer says who they are.
	rewired bool
	groups  memo.Table[*graph.Group, bool]
}

// affected returns the test for graph.Filter.
func (v *view) affected(changed []string) func(*graph.Gate) bool {
	if slices.Contains(changed, paths.Resolved(v.project.Config.Path)) {
		return nil
	}
	i := &impact{view: v, changed: changed}
	gates := v.project.Config.Graph.Gates()
	i.rewired = slices.ContainsFunc(changed, func(name string) bool { return detect.IsManifest(filepath.Base(name)) })
	var found memo.Table[*graph.Gate, bool]
	test := func(gate *graph.Gate) bool { return found.Get(gate, func() bool { return i.reachesGate(gate) }) }
	v.Each(len(gates), func(k int) { test(gates[k]) })
	return test
}

func (i *impact) reachesGate(gate *graph.Gate) bool {
	dir, err := i.dirOf(gate)
	if err != nil || i.rewired && gate.Package != nil {
		return true
	}
	inputs := i.inputsOf(gate, dir)
	_, scripts := delegates(gate.Command)
	return inputs.Empty() && len(i.changed) > 0 || i.reaches(inputs) || i.reaches(i.pinsOf(dir)) ||
		i.reaches(i.filesOf(gate, dir)) || i.reaches(i.Outputs(dir, gate.Outputs)) ||
		slices.ContainsFunc(scripts, func(script string) bool { return slices.Contains(i.changed, paths.From(dir, script)) }) ||
		slices.ContainsFunc(groupsSeenBy(gate), i.reachesGroup)
}

func (i *impact) reachesGroup(group *graph.Group) bool {
	return i.groups.Get(group, func() bool {
		return slices.ContainsFunc(group.Packages, func(p *graph.Package) bool { return i.reaches(i.sourcesOf(p)) }) ||
			slices.ContainsFunc(group.Needs, i.reachesGroup)
	})
}

func (i *impact) reaches(tree *hashing.Tree) bool {
	return slices.ContainsFunc(i.changed, tree.MayHold)
}
