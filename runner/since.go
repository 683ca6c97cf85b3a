package runner

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/graph/detect"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/memo"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/runner/internal/observe"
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
func (r *run) affected(ctx context.Context, changed []string) func(*graph.Gate) bool {
	v := r.views.current()
	if slices.Contains(changed, paths.Resolved(v.project.Config.Path)) {
		return nil
	}
	i := &impact{view: v, changed: changed}
	gates := v.project.Config.Graph.Gates()
	i.rewired = slices.ContainsFunc(changed, func(name string) bool { return detect.IsManifest(filepath.Base(name)) })
	var found memo.Table[*graph.Gate, bool]
	test := func(gate *graph.Gate) bool {
		// Shards must agree, and each has a cache of its own.
		return found.Get(gate, func() bool {
			return i.reachesGate(gate) || r.Shard == (graph.Shard{}) && !r.NoCache && i.reachesRead(r.cache.lastRead(ctx, gate))
		})
	}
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

func (i *impact) reachesRead(set observe.Set) bool {
	return set.Holds(func(name string) bool {
		_, changed := slices.BinarySearch(i.changed, paths.From(i.Root, name))
		return changed
	})
}

// lastRead returns what the gate's last pass was seen to read.
func (c *cache) lastRead(ctx context.Context, gate *graph.Gate) observe.Set {
	if _, variants := c.lastPass(ctx, gate); variants != nil {
		return c.readSet(ctx, variants[0].set)
	}
	return nil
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
