package graph

// clusterGoals groups the steps that none depends on by the connected part of
// the graph that they are in. Each step hangs below its deepest dependency, and
// a walk of that forest brings together the goals that share the most.
func clusterGoals(steps []Step) (clusters [][]int) {
	needed, depths := make([]bool, len(steps)), make([]int, len(steps))
	below, parts := make([][]int, len(steps)), newPartition(len(steps))
	var depth func(int) int
	depth = func(i int) int {
		if depths[i] == 0 {
			depths[i] = 1
			deepest := -1
			for _, need := range steps[i].Needs {
				needed[need] = true
				parts[parts.find(i)] = parts.find(need)
				if d := depth(need) + 1; d > depths[i] {
					depths[i], deepest = d, need
				}
			}
			if deepest >= 0 {
				below[deepest] = append(below[deepest], i)
			}
		}
		return depths[i]
	}
	for i := range steps {
		depth(i)
	}

	clusterOf := map[int]int{}
	var walk func(int)
	walk = func(i int) {
		if !needed[i] {
			part := parts.find(i)
			if _, known := clusterOf[part]; !known {
				clusterOf[part], clusters = len(clusters), append(clusters, nil)
			}
			clusters[clusterOf[part]] = append(clusters[clusterOf[part]], i)
		}
		for _, dependent := range below[i] {
			walk(dependent)
		}
	}
	for i, step := range steps {
		if len(step.Needs) == 0 {
			walk(i)
		}
	}
	return clusters
}

// partition is a union-find: each element leads towards the one that stands for its set.
type partition []int

func newPartition(size int) partition {
	p := make(partition, size)
	for i := range p {
		p[i] = i
	}
	return p
}

func (p partition) find(i int) int {
	for p[i] != i {
		p[i] = p[p[i]]
		i = p[i]
	}
	return i
}
