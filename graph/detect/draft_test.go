package detect_test

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/graph/detect"
)

// drafted returns "name=command" for each gate of the draft for files, given as names and contents in turn.
func drafted(t *testing.T, files ...string) []string {
	t.Helper()
	root := t.TempDir()
	text := draftIn(t, root, files)
	cfg, err := config.Parse(filepath.Join(root, config.FileName), text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return commandLines(cfg)
}

func draftIn(t *testing.T, root string, files []string) []byte {
	t.Helper()
	writeFiles(t, root, files)
	draft, err := detect.Config(root)
	if err != nil {
		t.Fatal(err)
	}
	return draft.Text
}

func commandLines(cfg *config.Config) (gates []string) {
	for _, gate := range cfg.Graph.Gates() {
		gates = append(gates, gate.Name+"="+strings.Join(gate.Command, " "))
	}
	return gates
}

func TestDraftedTestScripts(t *testing.T) {
	for script, want := range map[string]string{
		`echo "Error: no test specified" && exit 1`: "",
		"vitest":                      "test=vitest run",
		"vitest watch --coverage":     "test=vitest run --coverage",
		"npx vitest run":              "test=vitest run",
		"jest --watchAll -w 2":        "test=jest -w 2",
		"jest --watchman":             "test=npm run test",
		"mocha -w":                    "test=mocha",
		"node --test --watch":         "test=node --test",
		"react-scripts test":          "test=react-scripts test --watchAll=false",
		"tsc && mocha":                "test=npm run test",
		"npm run loop":                "test=npm run test",
		"npm run dev":                 "",
		"run-p unit:*":                "",
		"pnpm dlx ava":                "",
		"CI=true nodemon --exec tape": "",
	} {
		manifest := `{"scripts": {"dev": "vitest", "unit:a": "jest --watch", "loop": "npm run test", "test": ` + strconv.Quote(script) + `}}`
		if got := strings.Join(drafted(t, "package.json", manifest), "; "); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestDraftedStacks(t *testing.T) {
	const gofmt = "format=gofmt -l {changed}"
	for name, c := range map[string]struct{ files, want []string }{
		"references, saved with a BOM": {
			[]string{"package.json", "\uFEFF{}\r\n", "tsconfig.json", `{"references": [{"path": "a"},]} // all`},
			[]string{"typecheck=tsc -b --pretty false"},
		},
		"bun": {
			[]string{"package.json", "{}", "bun.lock", "", "test/property/a.test.ts", "", "test/types/a.test.ts", "", "stryker.conf.json", ""},
			[]string{"typetest=bun test test/types", "test=bun test", "pbt=bun test test/property", "mutation=stryker run --incremental"},
		},
		"plug'n'play": {
			[]string{"package.json", `{"devDependencies": {"jest": "1"}}`, "yarn.lock", "", ".pnp.cjs", ""},
			[]string{"test=yarn run --top-level --binaries-only jest"},
		},
		"packages that differ": {
			[]string{
				"package.json", `{"scripts": {"test": "pnpm -r test"}}`, "pnpm-workspace.yaml", "packages: ['p/*']",
				"p/a/package.json", `{"scripts": {"test": "ava"}}`, "p/b/package.json", `{"scripts": {"test": "vitest"}}`, "p/c/package.json", "{}",
			},
			[]string{"test:p/a=pnpm --config.verify-deps-before-run=false run test", "test:p/b=vitest run"},
		},
		"uv": {
			[]string{"pyproject.toml", "# ruff\n[tool.mypy]\nfiles = ['src']", "uv.lock", ""},
			[]string{"typecheck=uv run --no-sync --offline mypy"},
		},
		"virtualenv": {
			[]string{"requirements.txt", "pytest==9\nscruffy", ".venv/bin/pytest", "", ".venv/bin/python", ""},
			[]string{"test=.venv/bin/python -m pytest"},
		},
		"a src layout": {
			[]string{"pyproject.toml", "[project]\n# pytest", "conftest.py", "", "src/space/a/b.py", ""},
			[]string{"test=pytest -o pythonpath=src"},
		},
		"a flat layout": {
			[]string{"setup.py", "", "conftest.py", "", "src/a.c", "", "a.py", ""},
			[]string{"test=pytest -o pythonpath=."},
		},
		"an import path of its own": {
			[]string{"setup.py", "", "pytest.ini", "[pytest]\npythonpath = src tools", "src/a.py", ""},
			[]string{"test=pytest"},
		},
		"compiled Python": {
			[]string{"setup.py", "setup(ext_modules=[a])", "conftest.py", "", "src/a.py", ""},
			[]string{"test=pytest"},
		},
		"nightly benchmarks": {
			[]string{"Cargo.toml", "[package]", "benches/a.rs", "#![feature(test)]"},
			[]string{"check=cargo check --bins --tests --examples", "test=cargo test"},
		},
		"an old Prettier": {
			[]string{"package.json", "{}", ".prettierrc", "", "node_modules/prettier/package.json", `{"version": "2.0.5"}`},
			[]string{"format=prettier --check {changed}"},
		},
		"Prettier's style in a script": {
			[]string{"package.json", `{"devDependencies": {"prettier": "3"}, "scripts": {"format": "prettier --write . --no-semi"}}`}, nil,
		},
		"Prettier as a library":  {[]string{"package.json", `{"dependencies": {"prettier": "3"}}`}, nil},
		"Prettier behind ESLint": {[]string{"package.json", `{"devDependencies": {"prettier": "3", "eslint-plugin-prettier": "5"}}`}, nil},
		"go.work": {
			[]string{"go.work", "use ./a", "a/go.mod", "module a"},
			[]string{gofmt, "vet:a=go vet ./...", "test:a=go test ./..."},
		},
		"a mix": {
			[]string{"go.mod", "module a", "my core/Cargo.toml", "[package]", "examples/package.json", "{", ".gitignore", "tmp", "tmp/go.mod", ""},
			[]string{"go-" + gofmt, "go-vet=go vet ./...", "my-core-check=cargo check --all-targets", "go-test=go test ./...", "my-core-test=cargo test"},
		},
		"a folder of projects is none": {[]string{"a/go.mod", "module a"}, nil},
	} {
		if got := drafted(t, c.files...); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

func TestDraftedLintScripts(t *testing.T) {
	text := draftIn(t, t.TempDir(), []string{"package.json", `{"scripts": {"lint": "standard", "lint:fix": "standard --fix"}}`})
	if !strings.Contains(string(text), `"fixCommand": ["npm", "run", "lint:fix"]`) {
		t.Errorf("no fixer in %s", text)
	}
	root := t.TempDir()
	writeFiles(t, root, []string{"package.json", `{"scripts": {"lint": "standard --fix"}}`})
	if draft, err := detect.Config(root); err != nil || len(draft.Notes) != 1 || !strings.Contains(draft.Notes[0], "rewrites files") {
		t.Errorf("got %+v, %v", draft, err)
	}
}
