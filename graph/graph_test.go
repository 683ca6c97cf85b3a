package graph

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"
)

func gate(name string, cost float64, dependsOn ...string) Gate {
	return Gate{Name: name, Cost: cost, DependsOn: dependsOn}
}

func mustNew(tb testing.TB, gates ...Gate) *Graph {
	tb.Helper()
	g, err := New(gates)
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

// chain makes each gate depend on the next, costlier one.
func chain(length int) []Gate {
	gates := make([]Gate, length)
	for i := range gates {
		gates[i] = gate("g"+strconv.Itoa(i), float64(i), "g"+strconv.Itoa(i+1))
	}
	gates[length-1].DependsOn = nil
	return gates
}

func TestNewReportsEveryProblem(t *testing.T) {
	_, err := New([]Gate{
		gate("entry", 1, "a"), gate("a", 1, "b"), gate("b", 1, "lint", "a"),
		gate("lint", 1), gate("lint", 1), gate("self", 1, "lnit", "self"),
	})
	problems, _ := errors.AsType[Problems](err)
	var got []string
	for _, p := range problems {
		got = append(got, fmt.Sprintf("%d.%d %v", p.Gate, p.Edge, p))
	}
	want := []string{
		`4.0 duplicate gate name "lint"`,
		`5.0 gate "self" depends on unknown gate "lnit"; did you mean "lint"?`,
		`2.1 dependency cycle: a -> b -> a`,
		`5.1 dependency cycle: self -> self`,
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	if want := `duplicate gate name "lint" (+3 more)`; err.Error() != want {
		t.Errorf("got %q, want %q", err, want)
	}
}

func TestLongCycleHasAShortMessage(t *testing.T) {
	gates := chain(10_000)
	gates[9_999].DependsOn = []string{"g0"}
	if _, err := New(gates); err == nil || len(err.Error()) > 300 {
		t.Errorf("got %v", err)
	}
}

func TestGatesAreInCostThenConfigOrder(t *testing.T) {
	var got []string
	for _, g := range mustNew(t, gate("z", 2), Gate{Name: "off", Cost: 2, Disabled: true}, gate("m", 1.5), gate("a", 2)).Gates() {
		got = append(got, g.Name)
	}
	if want := []string{"m", "z", "off", "a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSuggest(t *testing.T) {
	for name, want := range map[string]string{
		"LINT":      `; did you mean "lint"?`,
		"typechekc": `; did you mean "typecheck"?`,
		"x":         "; expected one of lint, typecheck, go",
	} {
		if got := Suggest(name, []string{"lint", "typecheck", "go"}); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", name, got, want)
		}
	}
}

func BenchmarkNewAndPlan(b *testing.B) {
	for _, size := range []int{200, 10_000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			gates := chain(size)
			for b.Loop() {
				if _, err := mustNew(b, gates...).Plan(Filter{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
