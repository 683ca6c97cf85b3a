//go:build unix

package hashing

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func TestPatternsSelectFiles(t *testing.T) {
	p := newProject(t, "top.ts", "app/src/a.ts", "app/src/.hidden", "app/src/gen/b.ts", "app/src/gen/keep.ts", "app/é x.md",
		"app/node_modules/dep/i.js", "app/node_modules/dep/node_modules/deep/j.js", "app/env/pyvenv.cfg", "app/env/k.py",
		"app/target/CACHEDIR.TAG", "lib/c.ts", "lib/c.test.ts", "out/verdict.json")
	for patterns, want := range map[string]string{
		"src":                              "src/.hidden src/a.ts src/gen/b.ts src/gen/keep.ts",
		"**":                               "src/.hidden src/a.ts src/gen/b.ts src/gen/keep.ts é x.md",
		"./src/**/*.ts !src/gen":           "src/a.ts",
		"!src/gen src/**/*.ts":             "src/a.ts",
		"**/*.ts !src/gen src/gen/keep.ts": "src/a.ts src/gen/keep.ts",
		"** !*/**":                         "é x.md",
		"{src/gen/b,src/a}.ts":             "src/a.ts src/gen/b.ts",
		"src/[a-b].t?":                     "src/a.ts",
		"src/a.ts/":                        "",
		"**/*.{js,py}":                     "",
		"node_modules/**/*.js":             "node_modules/dep/i.js node_modules/dep/node_modules/deep/j.js",
		"**/node_modules/dep/i.js *.md":    "node_modules/dep/i.js é x.md",
		"env/*.py":                         "env/k.py",
		"../lib !../**/*.test.ts":          "../lib/c.ts",
		"../**/*.ts !src":                  "../lib/c.test.ts ../lib/c.ts ../top.ts",
		"src !../app/src/gen":              "src/.hidden src/a.ts",
		"../**/*.json":                     "",
		"../out/*.json":                    "../out/verdict.json",
		p.root + "/lib/c.ts":               p.root + "/lib/c.ts",
		p.root + "/absent/**":              "",
	} {
		tree, _ := p.scan("app", strings.Fields(patterns)...)
		if got := strings.Join(tree.Paths(), " "); got != want || tree.Empty() != (want == "") || tree.Doubt() != nil {
			t.Errorf("%s: got %q (doubt: %v), want %q", patterns, got, tree.Doubt(), want)
		}
	}
}

// A file is selected if doublestar matches it or one of its folders.
func TestPatternsAgreeWithDoublestar(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	var files []string
	for range 60 {
		file := pick("a.x", "b.x", "a.y", ".x")
		for range random.IntN(4) {
			file = pick("a", "b", "ab") + "/" + file
		}
		files = append(files, file)
	}
	slices.Sort(files)
	files = slices.Compact(files)
	p := newProject(t, files...)
	snapshot := p.scanner().Snapshot(t.Context())
	for range 2000 {
		var patterns []string
		for i := range 1 + random.IntN(3) {
			pattern := pick("*.x", "a.*", "*", "a", "b", "{a,b}.y")
			for range random.IntN(4) {
				pattern = pick("a", "b", "*", "**", "a?", "{a,b/a}") + "/" + pattern
			}
			if i > 0 {
				pattern = pick("", "!") + pattern
			}
			patterns = append(patterns, pattern)
		}
		want := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
			selected := false
			for _, pattern := range patterns {
				glob, exclude := strings.CutPrefix(pattern, "!")
				for name := file; name != "."; name = path.Dir(name) {
					if doublestar.MatchUnvalidated(glob, name) {
						selected = !exclude
					}
				}
			}
			return !selected
		})
		if got := snapshot.Match(p.root, patterns).Paths(); !slices.Equal(got, want) {
			t.Fatalf("%q:\n got %q\nwant %q", patterns, got, want)
		}
	}
}

func TestAutoIsWhatGitSees(t *testing.T) {
	p := newProject(t, ".gitignore=dist\n*.log\n.env*\n", "app/.gitignore=!keep.log\n", "app/a.ts", "app/keep.log", "app/b.log",
		"app/.env.local", "app/dist/forced.js", "app/dist/built.js", "app/node_modules/dep/i.js",
		"app/fixture/node_modules/x.js", "app/nested/c.log")
	p.git("init")
	p.git("-C", "app/nested", "init")
	p.git("add", "-f", "app/dist/forced.js", "app/fixture")
	for dir, want := range map[string]string{
		"app":      ".gitignore a.ts dist/forced.js fixture/node_modules/x.js keep.log nested/c.log",
		"app/dist": "built.js forced.js",
	} {
		if tree, _ := p.scan(dir, "auto"); strings.Join(tree.Paths(), " ") != want {
			t.Errorf("%s: got %q, want %q", dir, tree.Paths(), want)
		}
	}
}

func TestDigestFollowsWhatAGateCanSee(t *testing.T) {
	files := []string{"app/a=1", "app/file->../shared/f", "app/dir->../shared/d", "app/loop->.", "app/later->../shared/later",
		"shared/f=1", "shared/d/g=1", "shared/d/on->../h", "shared/h=1", "config=1", "README.md"}
	for change, counts := range map[string]bool{
		"app/a=2": true, "app/new": true, "shared/f=2": true, "shared/d/g=2": true, "shared/h=2": true,
		"shared/later": true, "config=2": true, "app/a=1": false, "shared/other": false, "README.md=2": false, "app/empty/": false,
	} {
		elsewhere, _ := newProject(t, files...).scan("app", "auto")
		p := newProject(t, files...)
		p.write(change)
		if tree, _ := p.scan("app", "auto"); (tree.Digest() != elsewhere.Digest()) != counts || tree.Doubt() != nil {
			t.Errorf("%s: want counted=%v, doubt: %v", change, counts, tree.Doubt())
		}
	}
}

func TestWhatCannotBeHashedIsInDoubt(t *testing.T) {
	p := newProject(t, "src/a", "loop/a->b", "loop/b->a")
	p.check(syscall.Mkfifo(p.path("src/pipe"), 0o666))
	for _, pattern := range []string{"src", "loop"} {
		if err := p.tree(pattern).Doubt(); err == nil || !strings.HasPrefix(err.Error(), pattern+"/") {
			t.Errorf("%s: doubt is %v", pattern, err)
		}
	}
}

func TestDisturbanceNamesWhatDidNotHoldStill(t *testing.T) {
	for name, c := range map[string]struct {
		during func(p *project)
		want   string
	}{
		"nothing":         {func(*project) {}, ""},
		"changed back":    {func(p *project) { p.write("src/a.ts=2", "src/a.ts=1") }, "src/a.ts"},
		"added":           {func(p *project) { p.write("src/new/b.ts") }, "src/new/b.ts"},
		"removed":         {func(p *project) { p.check(os.Remove(p.path("src/a.ts"))) }, "src/a.ts"},
		"behind a link":   {func(p *project) { p.write("far=1") }, "far"},
		"unrelated":       {func(p *project) { p.write("src/a.log", "other") }, ""},
		"output made new": {func(p *project) { p.check(os.RemoveAll(p.path("src/dist"))); p.write("src/dist/a.js") }, ""},
		"came and went":   {func(p *project) { p.write("src/b.ts"); p.check(os.Remove(p.path("src/b.ts"))) }, "src/"},
	} {
		p := newProject(t, "src/a.ts=1", "src/z.ts", "src/dist/a.js", "src/link.ts->../far", "far=1")
		p.tick()
		before := p.tree("src/**/*.ts")
		c.during(p)
		if got := before.Disturbance(p.tree("src/**/*.ts")); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	p := newProject(b, ".gitignore=dist\n*.log\n")
	for i := range 2400 {
		p.write(fmt.Sprintf("src/%d/%d.ts=%s", i/12, i, strings.Repeat("x", 2048)))
	}
	p.tick()
	b.Run("cold", func(b *testing.B) {
		for b.Loop() {
			p.check(os.RemoveAll(p.index))
			p.tree("src")
		}
	})
	for _, pattern := range []string{"src", "**/*.ts", "auto"} {
		b.Run("warm "+pattern, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				p.tree(pattern)
			}
		})
	}
}
