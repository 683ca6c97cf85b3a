package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	vitestVersion = "3.2.7"
	pytestVersion = "9.1.1"
	// tracingTarget allows an observed run 5% more time than an unobserved one.
	tracingTarget = 0.952
)

// workload is a real tool with a second or more of work.
type workload struct {
	name    string
	command []string
	install func(dir string) error
	files   []file
}

// tracingScenarios time a miss with observation and without. Each has a project
// of its own, so the small tree only says when they run. pytest's needs micromamba.
func tracingScenarios() (all []scenario) {
	for _, w := range []func() workload{tscWorkload, vitestWorkload, pytestWorkload, goTestWorkload} {
		all = append(all, scenario{"trace-" + w().name, map[string]float64{"small": tracingTarget}, w().measure})
	}
	return all
}

func (w workload) measure(l *lab, t tree) ([]comparison, error) {
	t.dir = filepath.Join(l.work, "trace-"+w.name)
	if err := ensure(t.dir, vitestVersion+pytestVersion+typescriptVersion, func() error { return w.install(t.dir) }); err != nil {
		return nil, err
	}
	for _, f := range w.files {
		if err := os.MkdirAll(filepath.Dir(t.path(f.path)), 0o755); err != nil {
			return nil, err
		}
		if err := os.WriteFile(t.path(f.path), f.content, 0o644); err != nil {
			return nil, err
		}
	}
	summaries, err := interleave(max(l.warmups, 1), l.runs, w.miss(l, t, true), w.miss(l, t, false))
	if err != nil {
		return nil, err
	}
	// The peak would be the tool's.
	return []comparison{{"one file", summary{median: summaries[0].median}, `"observe": false`, summary{median: summaries[1].median}}}, nil
}

// miss times a run after an edit to the gate's one declared input, so that the pass is also stored.
func (w workload) miss(l *lab, t tree, observe bool) trial {
	check := map[bool]string{true: "observed", false: "declared"}[observe]
	config := jsonFile("hyperfixer.config.json", object{"gates": []object{
		{"name": w.name, "cost": 1, "command": w.command, "inputs": []string{"edited"}, "observe": observe},
	}})
	return func() (sample, error) {
		if err := os.WriteFile(t.path(config.path), config.content, 0o644); err != nil {
			return sample{}, err
		}
		if err := os.WriteFile(t.path("edited"), []byte(rand.Text()), 0o644); err != nil {
			return sample{}, err
		}
		s, err := t.execute([]string{l.binary, "run", "--json"})
		if err == nil && (strings.Contains(s.Output, `"note"`) || expectOutput(s, `"inputsCheck": "`+check) != nil) {
			err = fmt.Errorf("want one stored run that is %s:\n%s", check, s.Output)
		}
		return s, err
	}
}

func numbered(count int, name, text string) (files []file) {
	for i := range count {
		files = append(files, file{fmt.Sprintf(name, i), fmt.Appendf(nil, text, i)})
	}
	return files
}

func npmInstaller(spec string) func(string) error {
	return func(dir string) error {
		_, err := outputOf(exec.Command("npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", spec))
		return err
	}
}

func tscWorkload() workload {
	files := numbered(200, "src/file%d.ts", "export const sum%d = (values: number[]): number => values.reduce((a, b) => a + b, 0);\n")
	config := jsonFile("tsconfig.json", object{"include": []string{"src"}, "compilerOptions": object{"strict": true, "target": "es2022"}})
	return workload{"tsc", []string{"tsc", "--noEmit"}, npmInstaller("typescript@" + typescriptVersion), append(files, config)}
}

func vitestWorkload() workload {
	const test = "import { expect, test } from \"vitest\";\n\ntest(\"adds\", () => expect(%d + 1).toBeGreaterThan(0));\n"
	return workload{"vitest", []string{"vitest", "run"}, npmInstaller("vitest@" + vitestVersion), numbered(8, "src/file%d.test.ts", test)}
}

func pytestWorkload() workload {
	const test = "import pytest\n\n\n@pytest.mark.parametrize(\"n\", range(40))\ndef test_adds(n):\n    assert n + %d >= n\n"
	return workload{"pytest", []string{".python/bin/pytest", "-q", "tests"}, func(dir string) error {
		create := []string{"create", "--quiet", "--yes", "--prefix", filepath.Join(dir, ".python"), "--channel", "conda-forge"}
		_, err := outputOf(exec.Command("micromamba", append(create, "python=3.11", "pytest="+pytestVersion)...))
		return err
	}, numbered(60, "tests/test_file%d.py", test)}
}

func goTestWorkload() workload {
	const test = "package p\n\nimport (\n\t\"fmt\"\n\t\"testing\"\n)\n\nfunc TestPrint(t *testing.T) {\n" +
		"\tif fmt.Sprint(%d) == \"\" {\n\t\tt.Error(\"empty\")\n\t}\n}\n"
	files := append(numbered(24, "p%d/p_test.go", test), file{"go.mod", []byte("module example.invalid/traced\n\ngo 1.24\n")})
	return workload{"go", []string{"go", "test", "-count=1", "./..."}, func(string) error { return nil }, files}
}
