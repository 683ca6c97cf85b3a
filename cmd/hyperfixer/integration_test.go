//go:build unix && integration

package main_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestRealProjects runs testdata/integration, whose gates are real tools.
func TestRealProjects(t *testing.T) {
	dependOnSources(t)
	home, err := os.UserHomeDir()
	if err != nil {
		t.Fatal(err)
	}
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/integration",
		Setup: func(env *testscript.Env) error {
			if err := setUp(env); err != nil {
				return err
			}
			// Scripts have a home of their own, in which these would start from nothing.
			env.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
			env.Setenv("RUSTUP_HOME", cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")))
			env.Setenv("npm_config_update_notifier", "false")
			if err := os.Remove(filepath.Join(env.Cd, "src", "a.txt")); err != nil {
				return err
			}
			return os.Remove(filepath.Join(env.Cd, configName))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":        command(2, exits),
			"hit":          command(1, hit),
			"needs":        command(1, needsTools),
			"node-modules": command(0, linkNodeModules),
			"result":       command(2, result),
			"verdict":      command(1, verdict),
			"write":        command(1, write),
		},
	})
}

func needsTools(ts *testscript.TestScript, names []string) {
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			ts.Fatalf("this test needs %s on PATH; .ci/run shows how to install it", name)
		}
	}
}

// linkNodeModules installs in the project the packages that lie beside vitest.
func linkNodeModules(ts *testscript.TestScript, _ []string) {
	needsTools(ts, []string{"vitest"})
	vitest, _ := exec.LookPath("vitest")
	installed := filepath.Dir(filepath.Dir(vitest))
	if filepath.Base(installed) != "node_modules" {
		ts.Fatalf("this test needs vitest in a node_modules/.bin, not at %s", vitest)
	}
	entries, err := os.ReadDir(installed)
	ts.Check(err)
	ts.Check(os.Mkdir(ts.MkAbs("node_modules"), 0o777))
	for _, entry := range entries {
		ts.Check(os.Symlink(filepath.Join(installed, entry.Name()), ts.MkAbs("node_modules/"+entry.Name())))
	}
}
