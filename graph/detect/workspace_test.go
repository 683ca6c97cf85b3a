package detect

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func unpackWorkspace(tb testing.TB, archive string, save func(string) string) string {
	tb.Helper()
	root := filepath.Join(tb.TempDir(), "my [répo]")
	for _, file := range txtar.Parse([]byte(archive)).Files {
		name := filepath.Join(root, file.Name)
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(save(string(file.Data))), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return root
}

func savedOnWindows(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }

// Each archive starts with what it should give: a line for each member, with what it needs.
func TestMembers(t *testing.T) {
	files, _ := filepath.Glob("testdata/workspaces/*.txtar")
	if len(files) == 0 {
		t.Fatal("no archives")
	}
	for _, file := range files {
		archive, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, save := range []func(string) string{strings.Clone, savedOnWindows} {
			members, err := MembersAndAuxiliaries(unpackWorkspace(t, string(archive), save))
			if got, want := describeMembers(members), string(txtar.Parse(archive).Comment); got != want || err != nil {
				t.Errorf("%s: %v\ngot\n%swant\n%s", file, err, got, want)
			}
		}
	}
}

func describeMembers(members []Member) string {
	var text strings.Builder
	for _, m := range members {
		text.WriteString(m.Dir)
		if m.Auxiliary {
			text.WriteString(" (auxiliary)")
		}
		if m.Shared {
			text.WriteString(" (shared)")
		}
		text.WriteString(":")
		for _, need := range m.Needs {
			text.WriteString(" " + members[need].Dir)
		}
		text.WriteString("\n")
	}
	return text.String()
}

func TestMembersOfSmallWorkspaces(t *testing.T) {
	const npm = "-- package.json --\n{\"name\": \"root\", \"workspaces\": [\"*\"]}\n"
	long := "/*" + strings.Repeat(" ", goHeadSize) + "*/ package a; import \"b\"\n"
	for _, c := range [][2]string{
		{"-- package.json --\n{}", ""},
		{"-- pnpm-workspace.yaml --\n# none\n-- package.json --\n{}", ".:\n"},
		{npm + "-- a/package.json --\n{\"dependencies\": {\"root\": \"*\"}}", "a:\n"},
		{npm + "-- a/package.json --\n{}\n-- go.work --\nuse ./a\n-- a/go.mod --\nmodule a", "a:\na:\n"},
		{"-- go.work --\nuse ./a\nuse ./b\n-- a/go.mod --\nmodule a\n-- b/go.mod --\nmodule b\n-- a/a.go --\n" + long, "a: b\nb:\n"},
	} {
		members, err := Members(unpackWorkspace(t, c[0], strings.Clone))
		if got := describeMembers(members); got != c[1] || err != nil {
			t.Errorf("%.200s\ngot %q, %v; want %q", c[0], got, err, c[1])
		}
	}
}

func TestBrokenManifestsAreNamed(t *testing.T) {
	for _, c := range [][2]string{
		{"-- package.json --\n{\"workspaces\": \"*\"}", `package.json: "workspaces" must be an array of strings`},
		{"-- package.json --\n{\"workspaces\": [\"{a\"]}", `package.json: glob "{a"`},
		{"-- package.json --\n{\"workspaces\": [\"*\"]}\n-- a/package.json --\n{", "a/package.json: invalid JSON: line"},
		{"-- package.json --\n{\"workspaces\": [\"*\"]}\n-- a/package.json --\n", "a/package.json: invalid JSON"},
		{"-- pnpm-workspace.yaml --\npackages: [a", "pnpm-workspace.yaml: [1:"},
		{"-- go.work --\nuse ./a", "go.work: uses a, which has no go.mod"},
		{"-- go.work --\nuse ./a\n-- a/go.mod --\nmodule", "a/go.mod:1:"},
		{"-- Cargo.toml --\n[workspace]\nmembers = ['a']\n-- a/Cargo.toml --\n[package", "a/Cargo.toml:1:"},
		{"-- pyproject.toml --\nx = ", "pyproject.toml:1:"},
	} {
		if _, err := Members(unpackWorkspace(t, c[0], strings.Clone)); err == nil || !strings.HasPrefix(err.Error(), c[1]) {
			t.Errorf("got %v, want %s", err, c[1])
		}
	}
}

func TestGlobDirs(t *testing.T) {
	var archive string
	for name := range strings.FieldsSeq("t.json p/README.md p/a/t.json p/a/node_modules/x/t.json p/b/x p/b.md p/.h/t.json p/b/c/t.json v/pyvenv.cfg v/x/t.json") {
		archive += "-- " + name + " --\n"
	}
	root := unpackWorkspace(t, archive, strings.Clone)
	for globs, want := range map[string]string{
		"p/*": "p/a p/b", "./p/*/": "p/a p/b", "p/b*": "p/b", "p/* !p/a": "p/b", "p/*/t.json": "p/a", "p/*/t.*": "p/a", ".": ".",
		"**/t.json": ". p/a p/b/c", "**/t.json !p/b/** !t.json": "p/a", "p/.h": "p/.h", "p/{a,b/c}": "p/a p/b/c", "x/* t.json/*": "",
	} {
		if got, err := GlobDirs(root, strings.Fields(globs)); strings.Join(got, " ") != want || err != nil {
			t.Errorf("%s: got %q, %v; want %s", globs, got, err, want)
		}
	}
}

func BenchmarkMembers(b *testing.B) {
	var npm, golang strings.Builder
	npm.WriteString("-- package.json --\n{\"workspaces\": [\"packages/*\"]}\n")
	for i := range 1000 {
		fmt.Fprintf(&npm, "-- packages/p%d/package.json --\n"+`{"name": "@x/p%[1]d", "version": "1.0.0", "scripts": {"build": "tsc"},
			"dependencies": {"@x/p%d": "*", "@x/p%d": "workspace:*", "react": "^19"}}`+"\n", i, i/2, i/3)
	}
	work := "-- go.work --\n"
	for i := range 10_000 {
		if i%200 == 0 {
			work += fmt.Sprintf("use ./m%d\n", i/200)
			fmt.Fprintf(&golang, "-- m%d/go.mod --\nmodule x/m%[1]d\n", i/200)
		}
		fmt.Fprintf(&golang, "-- m%d/p%d/f%d.go --\npackage p\nimport (\"fmt\"; \"x/m0/p0\")\nfunc f() {}\n", i/200, i/10, i)
	}
	for name, archive := range map[string]string{"1000 npm packages": npm.String(), "10k Go files": work + golang.String()} {
		b.Run(name, func(b *testing.B) {
			root := unpackWorkspace(b, archive, strings.Clone)
			for b.Loop() {
				if _, err := Members(root); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
