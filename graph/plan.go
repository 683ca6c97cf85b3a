package graph

import "slices"

// Filter selects gates. A gate must meet every limit; the zero Filter selects
// every enabled gate.
type Filter struct {
	// Only has names of gates or families, which may be disabled, and globs for
	// the names of enabled gates. A star also matches "/" and ":".
	Only []string
	// MaxCost is the highest declared cost to run.
	MaxCost *float64
	// Affected, if set, narrows the selection to the gates for which it holds and their dependents.
	Affected func(*Gate) bool
	// Shard, if set, takes one share of what the other limits select.
	Shard Shard
}

// Plan is the gates of one run.
type Plan struct {
	// Steps is in the verdict's order: by declared cost, then config order.
	Steps []Step
	// Filtered names the gates that the filter held back, in the same order,
	// and then those left to other shards.
	Filtered []string
	// Whole names the steps of all shards together. It is nil unless the plan is a shard's.
	Whole []string
}

// Step is a gate's place in a plan.
type Step struct {
	Gate *Gate
	// Cost is the group that the gate runs in: its own cost or, if lower, that
	// of its cheapest dependent in the plan.
	Cost float64
	// Needs indexes the steps that must pass first, ascending and each once.
	Needs []int
}

// choice is what a filter makes of one gate.
type choice struct {
	named, active, affected, selected bool
	cost                              float64
	step                              int
}

// Plan selects the gates that match the filter, and all that they depend on.
// A disabled gate that the filter does not name is left out, with its edges.
func (g *Graph) Plan(filter Filter) (*Plan, error) {
	choices, err := g.choose(filter)
	if err != nil {
		return nil, err
	}
	g.pullDependencies(choices)

	plan := &Plan{Steps: make([]Step, 0, len(g.gates))}
	for _, i := range g.byCost {
		if c := &choices[i]; c.selected {
			c.step = len(plan.Steps)
			plan.Steps = append(plan.Steps, Step{Gate: &g.gates[i], Cost: c.cost})
		} else if c.active {
			plan.Filtered = append(plan.Filtered, g.gates[i].Name)
		}
	}
	for i, c := range choices {
		if !c.selected {
			continue
		}
		var needs []int
		for _, dependency := range g.needs[i] {
			if choices[dependency].selected {
				needs = append(needs, choices[dependency].step)
			}
		}
		slices.Sort(needs)
		plan.Steps[c.step].Needs = slices.Compact(needs)
	}
	if filter.Shard == (Shard{}) {
		return plan, nil
	}
	if err := filter.Shard.Check(); err != nil {
		return nil, err
	}
	return plan.share(filter.Shard), nil
}

func (g *Graph) choose(filter Filter) ([]choice, error) {
	choices := make([]choice, len(g.gates))
	if err := g.markNamed(filter.Only, choices); err != nil {
		return nil, err
	}
	for i := range choices {
		c, gate := &choices[i], &g.gates[i]
		c.cost = gate.Cost
		c.active = c.named || !gate.Disabled
		c.selected = c.active && (c.named || len(filter.Only) == 0) &&
			(filter.MaxCost == nil || gate.Cost <= *filter.MaxCost)
	}
	if filter.Affected != nil {
		g.keepAffected(filter.Affected, choices)
	}
	return choices, nil
}

// keepAffected visits dependencies first. A change passes through gates that the
// other limits hold back, but not through disabled ones, whose edges are gone.
func (g *Graph) keepAffected(affected func(*Gate) bool, choices []choice) {
	for _, i := range g.topological {
		c := &choices[i]
		c.affected = c.active &&
			(slices.ContainsFunc(g.needs[i], func(need int) bool { return choices[need].affected }) || affected(&g.gates[i]))
		c.selected = c.selected && c.affected
	}
}

// pullDependencies visits dependents first, so one pass reaches the end of every chain.
func (g *Graph) pullDependencies(choices []choice) {
	for _, i := range slices.Backward(g.topological) {
		if !choices[i].selected {
			continue
		}
		for _, dependency := range g.needs[i] {
			if c := &choices[dependency]; c.active {
				c.selected, c.cost = true, min(c.cost, choices[i].cost)
			}
		}
	}
}
