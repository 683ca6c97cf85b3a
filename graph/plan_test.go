package graph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func describe(tb testing.TB, g *Graph, filter Filter) string {
	tb.Helper()
	plan, err := g.Plan(filter)
	if err != nil {
		return err.Error()
	}
	var text strings.Builder
	for _, step := range plan.Steps {
		var needs []string
		for _, i := range step.Needs {
			needs = append(needs, plan.Steps[i].Gate.Name)
		}
		fmt.Fprintf(&text, "%s@%v%v ", step.Gate.Name, step.Cost, needs)
	}
	return fmt.Sprint(text.String(), "filtered", plan.Filtered)
}

func TestPlan(t *testing.T) {
	g := mustNew(t, gate("build", 50), gate("types", 10, "build", "gen", "build"), gate("lint", 5),
		Gate{Name: "gen", Cost: 20, Disabled: true})
	for _, c := range []struct {
		filter Filter
		want   string
	}{
		{Filter{}, "lint@5[] types@10[build] build@10[] filtered[]"},
		{Filter{MaxCost: new(10.0)}, "lint@5[] types@10[build] build@10[] filtered[]"},
		{Filter{MaxCost: new(0.0)}, "filtered[lint types build]"},
		{Filter{Only: []string{"build"}}, "build@50[] filtered[lint types]"},
		{Filter{Only: []string{"types", "gen"}}, "types@10[gen build] gen@10[] build@10[] filtered[lint]"},
		{Filter{Only: []string{"gen"}, MaxCost: new(5.0)}, "filtered[lint types gen build]"},
		{Filter{Only: []string{"lnt", "lint", "x"}}, `unknown gate(s): lnt, x; did you mean "lint"?`},
	} {
		if got := describe(t, g, c.filter); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestPlanPullsAWholeChainForward(t *testing.T) {
	plan, err := mustNew(t, chain(10_000)...).Plan(Filter{Only: []string{"g0"}})
	if err != nil {
		t.Fatal(err)
	}
	if len(plan.Steps) != 10_000 || plan.Steps[9_999].Cost != 0 {
		t.Errorf("got %d steps, the last %+v", len(plan.Steps), plan.Steps[len(plan.Steps)-1])
	}
}

func TestPlanAgreesWithANaiveModel(t *testing.T) {
	for seed := range uint64(2000) {
		gates, filter := randomProject(rand.New(rand.NewPCG(seed, 0)))
		if got, want := describe(t, mustNew(t, gates...), filter), naivePlan(gates, filter); got != want {
			t.Fatalf("seed %d:\ngot  %s\nwant %s", seed, got, want)
		}
	}
}

func randomProject(random *rand.Rand) (gates []Gate, filter Filter) {
	useOnly := random.IntN(2) == 0
	for i := range 1 + random.IntN(9) {
		g := Gate{Name: strconv.Itoa(i), Cost: float64(random.IntN(6)) / 2, Disabled: random.IntN(5) == 0}
		for range random.IntN(min(i, 3) + 1) {
			g.DependsOn = append(g.DependsOn, strconv.Itoa(random.IntN(i)))
		}
		if useOnly && random.IntN(3) == 0 {
			filter.Only = append(filter.Only, g.Name)
		}
		gates = append(gates, g)
	}
	random.Shuffle(len(gates), func(i, j int) { gates[i], gates[j] = gates[j], gates[i] })
	if random.IntN(2) == 0 {
		filter.MaxCost = new(float64(random.IntN(3)))
	}
	return gates, filter
}

// naivePlan applies the rules until nothing changes, and describes the outcome.
func naivePlan(gates []Gate, filter Filter) string {
	gates = slices.DeleteFunc(slices.Clone(gates), func(g Gate) bool { return g.Disabled && !slices.Contains(filter.Only, g.Name) })
	slices.SortStableFunc(gates, func(a, b Gate) int { return int(2 * (a.Cost - b.Cost)) })
	costs := map[string]float64{}
	for _, g := range gates {
		if (filter.Only == nil || slices.Contains(filter.Only, g.Name)) && (filter.MaxCost == nil || g.Cost <= *filter.MaxCost) {
			costs[g.Name] = g.Cost
		}
	}
	needs := map[string][]string{}
	for range gates {
		clear(needs)
		for _, g := range gates {
			cost, selected := costs[g.Name]
			for _, dependency := range gates {
				if !selected || !slices.Contains(g.DependsOn, dependency.Name) {
					continue
				}
				needs[g.Name] = append(needs[g.Name], dependency.Name)
				if before, ok := costs[dependency.Name]; !ok || cost < before {
					costs[dependency.Name] = min(cost, dependency.Cost)
				}
			}
		}
	}
	var steps, filtered []string
	for _, g := range gates {
		if cost, selected := costs[g.Name]; selected {
			steps = append(steps, fmt.Sprintf("%s@%v%v ", g.Name, cost, needs[g.Name]))
		} else {
			filtered = append(filtered, g.Name)
		}
	}
	return fmt.Sprint(strings.Join(steps, ""), "filtered", filtered)
}
