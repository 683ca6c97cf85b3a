package main

import "os"

// cloneScenario is CI's run: a checkout at another path that holds nothing of
// a tool's but a copy of its cache. Git's index is there, as after any clone,
// and turbo takes its hashes from it.
func cloneScenario() scenario {
	return scenario{"clone", map[string]float64{"small": 2, "medium": 2, "large": 2}, measureClone}
}

func measureClone(l *lab, t tree) ([]comparison, error) {
	clone, err := t.clone()
	if err != nil {
		return nil, err
	}
	turbo := l.turbo(t)
	if err := turbo.warm(); err != nil {
		return nil, err
	}
	return l.compare(t, []baseline{{turbo.name, restoreAndRun(turbo, clone)}}, func(ours tool, _ inputStyle) trial {
		return restoreAndRun(ours, clone)
	})
}

// restoreAndRun cleans the one clone instead of making another, which no tool can tell apart.
func restoreAndRun(source tool, clone tree) trial {
	restored := source
	restored.tree = clone
	return func() (sample, error) {
		if err := clone.git("clean", "-fdx"); err != nil {
			return sample{}, err
		}
		cache := os.DirFS(source.tree.path(source.state, "cache"))
		if err := os.CopyFS(clone.path(source.state, "cache"), cache); err != nil {
			return sample{}, err
		}
		return restored.hit()
	}
}
