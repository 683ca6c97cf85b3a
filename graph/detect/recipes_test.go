package detect_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hyperfixer/hyperfixer/graph/config"
)

func TestASavedDraftFollowsThePackages(t *testing.T) {
	const vitest = `{"scripts": {"test": "vitest run"}}`
	js := []string{"package.json", `{"workspaces": ["p/*", "apps/*"], "devDependencies": {"vitest": "3"}}`, "p/a/package.json", vitest}
	yarn := []string{"package.json", `{"workspaces": ["p/*"]}`, "yarn.lock", "", "p/a/package.json", "{}", "p/a/tsconfig.json", "{}"}
	uv := []string{
		"pyproject.toml", "[tool.uv.workspace]\nmembers = ['p/*']\n[dependency-groups]\ndev = ['pytest']", "uv.lock", "",
		"p/a/pyproject.toml", "[project]\nname = 'a'", "p/b/pyproject.toml", "[project]\nname = 'b'", "p/b/tests/test_b.py", "",
	}
	built := `{"name": "b", "main": "dist/i.js", "scripts": {"build": "tsc"}}`
	for name, c := range map[string]struct {
		before, after []string
		want          string
	}{
		"another runner":       {js, []string{"apps/b/package.json", `{"scripts": {"test": "mocha"}}`}, "test:apps/b=npm run test"},
		"a changed runner":     {js, []string{"p/a/package.json", `{"scripts": {"test": "jest --watch"}}`}, "test:p/a=jest"},
		"no script":            {js, []string{"p/b/package.json", "{}"}, "test:p/b=vitest run --passWithNoTests"},
		"a script that cannot": {js, []string{"p/b/package.json", `{"scripts": {"test": "nodemon t.js"}}`}, "package.json watches"},
		"yarn's first test":    {yarn, []string{"p/a/package.json", `{"scripts": {"test": "ava"}}`}, "test:p/a=yarn run test"},
		"new references":       {yarn, []string{"p/a/tsconfig.json", `{"files": [], "references": [{"path": "src"}]}`}, "typecheck:p/a=tsc -b"},
		"uv's first test":      {uv, []string{"p/a/src/a/a_test.py", ""}, "test:p/a=uv run --no-sync --offline pytest"},
		"a workspace in a folder": {
			[]string{".git/HEAD", "", "web/package.json", `{"workspaces": ["p/*"]}`, "web/yarn.lock", "", "web/p/a/package.json", vitest},
			[]string{"web/p/b/package.json", `{"scripts": {"test": "ava"}}`}, "test:web/p/b=yarn run test",
		},
		"a module in a folder": {
			[]string{".git/HEAD", "", "api/go.work", "use ./a", "api/a/go.mod", "module a"},
			[]string{"api/go.work", "use ./a\nuse ./b", "api/b/go.mod", "module b"}, "test:api/b=go test",
		},
		"a module in a mix": {
			slices.Concat(js, []string{"go.work", "use ./a", "a/go.mod", "module a"}),
			[]string{"go.work", "use ./a\nuse ./x/b", "x/b/go.mod", "module b"}, "go-test:x/b=go test",
		},
		"newly imported": {
			slices.Concat(yarn, []string{"package.json", `{"workspaces": ["p/*"], "dependencies": {"b": "*"}}`, "p/b/package.json", built,
				"p/c/package.json", strings.Replace(built, `"b"`, `"c"`, 1)}),
			[]string{"p/a/package.json", `{"dependencies": {"c": "*"}}`}, "build:p/c=yarn run build",
		},
	} {
		root := t.TempDir()
		text := draftIn(t, root, c.before)
		writeFiles(t, root, c.after)
		var got string
		if cfg, err := config.Parse(filepath.Join(root, config.FileName), text); err != nil {
			got = err.Error()
		} else {
			got = strings.Join(commandLines(cfg), "\n")
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: want %q in:\n%s", name, c.want, got)
		}
	}
}

func writeFiles(t *testing.T, root string, files []string) {
	t.Helper()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(root, file[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file[1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
