package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// restoreScenario runs after every output was deleted, with all gates cached.
func restoreScenario() scenario {
	return scenario{"restore", map[string]float64{"outputs": 2}, measureRestore}
}

func measureRestore(l *lab, t tree) ([]comparison, error) {
	turbo := l.turbo(t)
	if err := turbo.warm(); err != nil {
		return nil, err
	}
	return l.compare(t, []baseline{{turbo.name, deleteAndRun(turbo)}}, func(ours tool, _ inputStyle) trial { return deleteAndRun(ours) })
}

func deleteAndRun(t tool) trial {
	return func() (sample, error) {
		for pkg := range t.tree.packages {
			if err := os.RemoveAll(t.tree.path(packageDir(pkg), "dist")); err != nil {
				return sample{}, err
			}
		}
		s, err := t.hit()
		if err != nil {
			return s, err
		}
		restored, err := filepath.Glob(t.tree.path("packages/*/dist/*/*.ts"))
		if want := t.tree.packages * t.tree.sourcesPerPackage(); err == nil && len(restored) != want {
			err = fmt.Errorf("%s restored %d of %d files", t.name, len(restored), want)
		}
		return s, err
	}
}
