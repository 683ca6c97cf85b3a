package config

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hyperfixer/hyperfixer/graph"
)

func write(tb testing.TB, name, text string) {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
}

// workspaceOf writes the packages p/0, p/1 and so on, and returns the config's path.
func workspaceOf(tb testing.TB, needs [][]int, rootNeeds ...int) string {
	tb.Helper()
	dependencies := func(list []int) []byte {
		ranges := map[int]string{}
		for _, need := range list {
			ranges[need] = "*"
		}
		text, _ := json.Marshal(ranges)
		return text
	}
	root := tb.TempDir()
	write(tb, root+"/package.json", fmt.Sprintf(`{"workspaces": ["p/*"], "dependencies": %s}`, dependencies(rootNeeds)))
	for i, list := range needs {
		write(tb, fmt.Sprintf("%s/p/%d/package.json", root, i), fmt.Sprintf(`{"dependencies": %s}`, dependencies(list)))
	}
	return filepath.Join(root, FileName)
}

// reachable is the model: the nodes that start leads to, going on only from those that pass.
func reachable(needs [][]int, start int, pass func(int) bool) []int {
	found := []int{start}
	for i := 0; i < len(found); i++ {
		for _, need := range needs[found[i]] {
			if pass(found[i]) && !slices.Contains(found, need) {
				found = append(found, need)
			}
		}
	}
	slices.Sort(found)
	return found
}

func dirsBelow(group *graph.Group) (dirs []string) {
	for _, p := range group.Packages {
		dirs = append(dirs, p.Dir)
	}
	for _, need := range group.Needs {
		dirs = append(dirs, dirsBelow(need)...)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func named(prefix string, packages []int) (names []string) {
	for _, i := range packages {
		names = append(names, prefix+strconv.Itoa(i))
	}
	return names
}

func TestExpansionAgreesWithANaiveModel(t *testing.T) {
	always := func(int) bool { return true }
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		needs := make([][]int, 1+random.IntN(9))
		builds, shared := []int{0}, []int(nil)
		for i := range needs {
			for range random.IntN(3) {
				needs[i] = append(needs[i], random.IntN(len(needs)))
			}
			if i > 0 && random.IntN(2) == 0 {
				builds = append(builds, i)
			}
			if random.IntN(8) == 0 {
				shared = append(shared, i)
			}
		}
		globs, _ := json.Marshal(named("p/", builds))
		c, err := Parse(workspaceOf(t, needs, shared...), fmt.Appendf(nil, `{"gates": [
			{"name": "test", "cost": 1, "each": "workspace", "dir": "t", "dependsOn": ["^build", "build"]},
			{"name": "build", "cost": 2, "each": %s, "dependsOn": ["^build"]},
			{"name": "all", "cost": 3, "dependsOn": ["build"]}]}`, globs))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		gates := c.Graph.Gates()
		if got := gates[len(needs)+len(builds)].DependsOn; !slices.Equal(got, named("build:p/", builds)) {
			t.Errorf("seed %d: all depends on %v", seed, got)
		}
		inCycle := func(a, b int) bool {
			return slices.Contains(reachable(needs, a, always), b) && slices.Contains(reachable(needs, b, always), a)
		}
		// joined has an edge wherever one leads from one package's cycle to the other's.
		joined, keyed := make([][]int, len(needs)), make([][]int, len(needs))
		for from := range needs {
			keyed[from] = slices.Concat(needs[from], shared)
			for peer, list := range needs {
				for to := range needs {
					if inCycle(from, peer) && !inCycle(from, to) && slices.ContainsFunc(list, func(n int) bool { return inCycle(n, to) }) {
						joined[from] = append(joined[from], to)
					}
				}
			}
		}
		for i := range needs {
			want := reachable(joined, i, func(n int) bool { return n == i || !slices.Contains(builds, n) })
			want = slices.DeleteFunc(want, func(n int) bool { return !slices.Contains(builds, n) })
			gate, dir := gates[i], "p/"+strconv.Itoa(i)
			if got := slices.Sorted(slices.Values(gate.DependsOn)); !slices.Equal(got, named("build:p/", want)) {
				t.Errorf("seed %d: %s depends on %v, want %v", seed, gate.Name, got, want)
			}
			if got, want := dirsBelow(gate.Package.Group), named("p/", reachable(keyed, i, always)); !slices.Equal(got, want) {
				t.Errorf("seed %d: %s sees %v, want %v", seed, gate.Name, got, want)
			}
			if gate.Name != "test:"+dir || gate.Family != "test" || gate.Dir != dir+"/t" || gate.Package.Dir != dir {
				t.Errorf("seed %d: got %+v", seed, gate)
			}
		}
	}
}

func TestMistakesAcrossGatesAreReportedOnce(t *testing.T) {
	path := workspaceOf(t, [][]int{{1, 2}, {}, {}})
	for _, c := range [][3]string{
		{`"each": "workspace"`, `"each": "workspace", "dependsOn": ["^a", "a", "x"]`, `2:73: gate "b" depends on unknown gate "x"`},
		{`"dir": "."`, `"each": "workspace", "dependsOn": ["b"]`, "dependency cycle: b:p/0 -> b:p/0"},
		{`"each": "workspace"}, {"name": "a", "cost": 1`, `"dir": "."`, `duplicate gate name "a"`},
		{`"dir": "."`, `"each": "workspace", "outputs": ["../out"]`, `gates "b:p/0" and "b:p/1" both claim the output "p/out"`},
		{`"outputs": ["p/*/dist"]`, `"each": "workspace", "outputs": ["dist/*.js"]`, `2:60: gates "a" and "b:p/0" both claim`},
		{`"outputs": ["dist/**"]`, `"dir": "dist", "outputs": ["x"]`, "both claim"},
		{`"outputs": ["dist/a/*.js"]`, `"outputs": ["./dist/**/*.js"]`, "both claim"},
		{`"outputs": ["{a,b}/x"]`, `"outputs": ["{a,b}/x"]`, "both claim"},
		{`"dir": "[x]", "outputs": ["*.js"]`, `"outputs": ["\\[x\\]/a.js"]`, "both claim"},
		{`"outputs": ["dist", "dist/x", "*.json", "!hyperfixer.config.json"]`, `"outputs": ["dist2"]`, "<nil>"},
		{`"outputs": ["dist", "!dist/types"]`, `"outputs": ["dist/types/**"]`, "<nil>"},
		{`"outputs": ["**/*.js"]`, `"outputs": ["**/*.d.ts"]`, "<nil>"},
		{`"dir": "."`, `"each": "workspace", "outputs": ["**"]`, "<nil>"},
	} {
		_, err := Parse(path, []byte(`{"gates": [{"name": "a", "cost": 1, `+c[0]+"},\n"+`{"name": "b", "cost": 1,  `+c[1]+"}]}"))
		if got := fmt.Sprint(err); !strings.Contains(got, c[2]) || strings.Contains(got, "\n") {
			t.Errorf("%s and %s:\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func BenchmarkEach(b *testing.B) {
	needs := make([][]int, 1000)
	for i := range needs {
		needs[i] = []int{i / 2, i / 3, i / 5}
	}
	path := workspaceOf(b, needs)
	for b.Loop() {
		if _, err := Parse(path, []byte(`{"gates": [
			{"name": "a", "cost": 1, "each": "workspace", "dependsOn": ["^a"], "outputs": ["dist"]},
			{"name": "b", "cost": 1, "each": "workspace", "dependsOn": ["^a"], "outputs": ["types/*.ts"]},
			{"name": "c", "cost": 1, "each": "workspace", "dependsOn": ["a"], "outputs": ["coverage/**"]}]}`)); err != nil {
			b.Fatal(err)
		}
	}
}
