package graph

import (
	"strings"
	"testing"
)

func TestOnlyAndAffected(t *testing.T) {
	g := mustNew(t,
		Gate{Name: "build:p/a", Family: "build", Cost: 2},
		Gate{Name: "build:p/b", Family: "build", Cost: 2, DependsOn: []string{"build:p/a", "deep:p/a"}},
		Gate{Name: "deep:p/a", Family: "deep", Cost: 2, Disabled: true},
		Gate{Name: "e2e", Cost: 1, DependsOn: []string{"build:p/b"}},
		Gate{Name: "e*", Cost: 3})
	is := func(name string) func(*Gate) bool { return func(g *Gate) bool { return g.Name == name } }
	for _, c := range []struct {
		filter Filter
		want   string
	}{
		{Filter{Only: []string{"build"}}, "build:p/a build:p/b"},
		{Filter{Only: []string{"*a"}}, "build:p/a"},
		{Filter{Only: []string{"*:p/{a,b}"}}, "build:p/a build:p/b"},
		{Filter{Only: []string{"deep"}}, "deep:p/a"},
		{Filter{Only: []string{"e*"}}, "e*"},
		{Filter{Only: []string{"deep*", "[", ""}}, "unknown gate(s): deep*, [, ; did you mean \"deep\"?"},
		{Filter{Only: []string{"biuld"}}, `unknown gate(s): biuld; did you mean "build"?`},
		{Filter{Affected: is("build:p/b")}, "e2e build:p/a build:p/b"},
		{Filter{Affected: is("e*")}, "e*"},
		{Filter{Affected: is("deep:p/a")}, ""},
		{Filter{Affected: is("build:p/b"), Only: []string{"build:p/a"}}, ""},
		{Filter{Affected: is("build:p/a"), MaxCost: new(1.0)}, "e2e build:p/a build:p/b"},
	} {
		var got []string
		if plan, err := g.Plan(c.filter); err != nil {
			got = append(got, err.Error())
		} else {
			for _, step := range plan.Steps {
				got = append(got, step.Gate.Name)
			}
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.filter, got, c.want)
		}
	}
}
