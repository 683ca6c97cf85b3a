package graph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func sharesOf(tb testing.TB, g *Graph, filter Filter, count int) (plans []*Plan) {
	tb.Helper()
	for index := 1; index <= count; index++ {
		filter.Shard = Shard{index, count}
		plan, err := g.Plan(filter)
		if err != nil {
			tb.Fatal(err)
		}
		plans = append(plans, plan)
	}
	return plans
}

func commanded(gates []Gate) []Gate {
	for i := range gates {
		gates[i].Command = []string{"true"}
	}
	return gates
}

func TestShardsAreBalancedAndKeepDependenciesTogether(t *testing.T) {
	for want, gates := range map[string][]Gate{
		"d | a b c": {gate("a", 1), gate("b", 1), gate("c", 1), gate("d", 3)},
		"a | ":      {gate("a", 1)},
		"a c | b d": {gate("a", 0), gate("b", 0), gate("c", 0), gate("d", 0)},
		"p lp tp | q lq tq": {
			gate("p", 1), gate("q", 1), gate("lp", 1, "p"), gate("lq", 1, "q"), gate("tp", 1, "p"), gate("tq", 1, "q"),
		},
		"core p lp tp | core q lq tq": {
			gate("core", 1), gate("p", 1, "core"), gate("q", 1, "core"),
			gate("lp", 1, "p"), gate("lq", 1, "q"), gate("tp", 1, "core", "p"), gate("tq", 1, "core", "q"),
		},
		"test build | a b": {gate("test", 1, "build"), gate("a", 5), gate("b", 5), gate("build", 10)},
	} {
		var got []string
		for _, plan := range sharesOf(t, mustNew(t, commanded(gates)...), Filter{}, 2) {
			var names []string
			for _, step := range plan.Steps {
				names = append(names, step.Gate.Name)
			}
			got = append(got, strings.Join(names, " "))
		}
		if got := strings.Join(got, " | "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestShardsCoverThePlanWithItsEdges(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	edges := func(plan *Plan, step Step) string {
		text := fmt.Sprint(step.Cost)
		for _, need := range step.Needs {
			text += " " + plan.Steps[need].Gate.Name
		}
		return text
	}
	for range 1000 {
		gates, filter := randomProject(random)
		g := mustNew(t, commanded(gates)...)
		whole, err := g.Plan(filter)
		if err != nil {
			t.Fatal(err)
		}
		want, covered := map[string]string{}, map[string]bool{}
		for _, step := range whole.Steps {
			want[step.Gate.Name] = edges(whole, step)
		}
		for _, share := range sharesOf(t, g, filter, 1+random.IntN(5)) {
			if len(share.Whole) != len(want) || len(share.Steps)+len(share.Filtered) != len(want)+len(whole.Filtered) {
				t.Fatalf("%+v does not account for every gate of %+v", share, whole)
			}
			for _, step := range share.Steps {
				if covered[step.Gate.Name] = true; edges(share, step) != want[step.Gate.Name] {
					t.Fatalf("%s has %q, want %q", step.Gate.Name, edges(share, step), want[step.Gate.Name])
				}
			}
		}
		if len(covered) != len(want) {
			t.Fatalf("the shards cover %v of %v", covered, want)
		}
	}
}

// monorepo has a build and a test for each package, and a tree of dependencies.
func monorepo(packages int) (gates []Gate) {
	for i := range packages {
		build := gate(fmt.Sprint("build", i), 10)
		if i > 0 {
			build.DependsOn = []string{fmt.Sprint("build", (i-1)/4)}
		}
		gates = append(gates, build, gate(fmt.Sprint("test", i), 50, build.Name))
	}
	return commanded(gates)
}

func TestLargePlanIsSharedEvenly(t *testing.T) {
	const packages, count = 5000, 16
	var loads []float64
	for _, plan := range sharesOf(t, mustNew(t, monorepo(packages)...), Filter{}, count) {
		var load float64
		for _, step := range plan.Steps {
			load += step.Gate.Cost
		}
		loads = append(loads, load)
	}
	if even := 60.0 * packages / count; slices.Max(loads) > even*1.03 {
		t.Errorf("loads are %v, where %v is even", loads, even)
	}
}

func TestParseShard(t *testing.T) {
	if shard, err := ParseShard("2/4"); shard != (Shard{2, 4}) || err != nil {
		t.Errorf("got %v, %v", shard, err)
	}
	for _, text := range []string{"", "2", "/4", "0/0", "0/4", "5/4", "-1/4", "1/1001", "1/2/3"} {
		if _, err := ParseShard(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func BenchmarkShard(b *testing.B) {
	fan := chain(5000)
	for i := range 5000 {
		fan = append(fan, gate(fmt.Sprint("leaf", i), 1, fan[0].Name, fan[4999].Name))
	}
	var flat []Gate
	for i := range 10_000 {
		flat = append(flat, gate(fmt.Sprint(i), float64(i%7)))
	}
	for name, gates := range map[string][]Gate{"monorepo": monorepo(5000), "fan on a chain": commanded(fan), "flat": commanded(flat)} {
		g := mustNew(b, gates...)
		for _, count := range []int{16, 256} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				for b.Loop() {
					if _, err := g.Plan(Filter{Shard: Shard{1, count}}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
