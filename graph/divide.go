package graph

import (
	"cmp"
	"slices"
)

// costliest is the weight of the costliest step. Weights are whole numbers, so
// that machines that round differently still agree.
const costliest = 1_000_000

// divider shares steps out. It places only goals, the steps that none depends
// on: each takes its dependencies along.
type divider struct {
	steps   []Step
	weights []int64
	// clusters has the goals that dependencies connect, the closest side by side.
	clusters [][]int

	// A step is in the piece being gathered if its mark is the current one.
	marks []int
	mark  int
}

// piece is goals that go to one shard.
type piece struct {
	goals  []int
	weight int64 // with their dependencies
	shard  int
}

func newDivider(steps []Step) *divider {
	d := &divider{steps: steps, weights: make([]int64, len(steps)), clusters: clusterGoals(steps), marks: make([]int, len(steps))}
	var highest float64
	for _, step := range steps {
		highest = max(highest, step.Gate.Cost)
	}
	for i, step := range steps {
		if d.weights[i] = 1; step.Gate.Cost > 0 && step.Gate.Command != nil {
			d.weights[i] += int64(step.Gate.Cost / highest * costliest)
		}
	}
	return d
}

// divide says which steps a shard holds. It searches, to within 1%, for the
// limit on a piece's weight that leaves the heaviest shard lightest.
func (d *divider) divide(shard Shard) []bool {
	var total int64
	for _, weight := range d.weights {
		total += weight
	}
	best := d.cut(total, shard.Count)
	lightest := pack(best, shard.Count)
	for low, high := total/int64(shard.Count), lightest; high-low > max(1, high/100); {
		limit, load := (low+high)/2, total
		if pieces := d.cut(limit, shard.Count); pieces != nil {
			if load = pack(pieces, shard.Count); load < lightest {
				best, lightest = pieces, load
			}
		}
		if load <= limit {
			high = load
		} else {
			low = limit
		}
	}

	d.mark++
	for _, p := range best {
		if p.shard == shard.Index-1 {
			d.gather(p.goals)
		}
	}
	held := make([]bool, len(d.steps))
	for i, mark := range d.marks {
		held[i] = mark == d.mark
	}
	return held
}

// cut splits the clusters that outweigh the limit. It gives up, with nil, once the
// pieces cannot fit count shards, so no step is visited more than a few times a shard.
func (d *divider) cut(limit int64, count int) (pieces []piece) {
	room := limit * int64(count)
	for _, goals := range d.clusters {
		for len(goals) > 0 {
			d.mark++
			size, weight := 1, d.gather(goals[:1])
			for ; size < len(goals); size++ {
				added := d.gather(goals[size : size+1])
				if weight+added > limit {
					break
				}
				weight += added
			}
			if room -= weight; room < 0 {
				return nil
			}
			pieces, goals = append(pieces, piece{goals: goals[:size], weight: weight}), goals[size:]
		}
	}
	return pieces
}

// gather marks steps and their dependencies, and returns the weight that this adds.
func (d *divider) gather(steps []int) (weight int64) {
	for _, i := range steps {
		if d.marks[i] != d.mark {
			d.marks[i] = d.mark
			weight += d.weights[i] + d.gather(d.steps[i].Needs)
		}
	}
	return weight
}

// pack gives each piece, heaviest first, to the lightest shard, and returns the heaviest's load.
func pack(pieces []piece, count int) int64 {
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(b.weight, a.weight) })
	loads := make([]int64, count)
	for i := range pieces {
		pieces[i].shard = slices.Index(loads, slices.Min(loads))
		loads[pieces[i].shard] += pieces[i].weight
	}
	return slices.Max(loads)
}
