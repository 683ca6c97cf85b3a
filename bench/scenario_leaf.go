package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// leafScenario is the wait for a verdict from real tools, after an edit in a
// package that nothing depends on. Most of it is the tool's, so it has no target.
func leafScenario() scenario {
	return scenario{"leaf", map[string]float64{"typescript": 0, "go": 0}, measureLeaf}
}

func measureLeaf(l *lab, t tree) ([]comparison, error) {
	if t.stack == typescript {
		dir := filepath.Join(l.work, "typescript")
		if err := install(dir, "typescript@"+typescriptVersion); err != nil {
			return nil, err
		}
		t = t.withPrograms(filepath.Join(dir, "node_modules", ".bin"))
	}
	turbo, original := l.turbo(t), l.original(t)
	original.argv = append(original.argv, "--config", originalConfig)
	if err := turbo.warm(); err != nil {
		return nil, err
	}
	if err := original.prime(); err != nil {
		return nil, err
	}
	peers := []baseline{{turbo.name, editLeafAndRun(turbo)}, {original.name, editLeafAndRun(original)}}
	return l.compare(t, peers, func(ours tool, _ inputStyle) trial { return editLeafAndRun(ours) })
}

// editLeafAndRun adds code that no cache has seen, the compiler's included.
func editLeafAndRun(t tool) trial {
	function := "export function Edit%d() { return %[1]d; }\n"
	if t.tree.stack == golang {
		function = "func Edit%d() int64 { return %[1]d }\n"
	}
	return func() (sample, error) {
		source := t.tree.program(t.tree.packages-1, 0)
		if err := os.WriteFile(t.tree.path(source.path), fmt.Appendf(source.content, function, time.Now().UnixMicro()), 0o644); err != nil {
			return sample{}, err
		}
		return t.run(1)
	}
}
