package main

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// commitScenario is the pre-commit hook's work on a tree that is already verified.
func commitScenario() scenario {
	return scenario{"commit", map[string]float64{"medium": 1}, measureCommit}
}

// partialScenario commits an edit beside an unstaged one, which needs the private copy.
func partialScenario() scenario {
	return scenario{"partial", map[string]float64{"medium": 2}, measurePartial}
}

func measureCommit(l *lab, t tree) ([]comparison, error) {
	return l.compareGitHook(t, "run, then git status", func(run, hook tool) (ours, theirs trial) {
		return hook.hit, func() (sample, error) {
			s, err := run.hit()
			if err != nil {
				return s, err
			}
			status, err := t.execute([]string{"git", "status"})
			s.Elapsed += status.Elapsed
			return s, err
		}
	})
}

func measurePartial(l *lab, t tree) ([]comparison, error) {
	staged, unstaged := t.packages/2, t.packages/2+1
	return l.compareGitHook(t, "a new copy", func(_, hook tool) (ours, theirs trial) {
		ours = func() (sample, error) {
			for _, source := range []int{staged, unstaged} {
				if err := t.edit(source); err != nil {
					return sample{}, err
				}
			}
			if err := t.git("add", t.sourcePath(staged)); err != nil {
				return sample{}, err
			}
			return hook.run(1)
		}
		return ours, l.withoutCopies(ours)
	})
}

// withoutCopies sets the private copies aside for a trial, so that other trials keep theirs.
func (l *lab) withoutCopies(do trial) trial {
	cache := ".cache"
	if runtime.GOOS == "darwin" {
		cache = "Library/Caches"
	}
	copies := filepath.Join(l.home(), cache, "hyperfixer", "copies")
	aside := copies + "-aside"
	return func() (sample, error) {
		if err := errors.Join(os.RemoveAll(aside), os.MkdirAll(copies, 0o700), os.Rename(copies, aside)); err != nil {
			return sample{}, err
		}
		s, err := do()
		return s, errors.Join(err, os.RemoveAll(copies), os.Rename(aside, copies))
	}
}

// compareGitHook times, in each input style, what the hook's script starts.
func (l *lab) compareGitHook(t tree, against string, trials func(run, hook tool) (ours, theirs trial)) ([]comparison, error) {
	var comparisons []comparison
	for _, style := range l.inputs {
		run := l.hyperfixer(t, style)
		hook := l.hyperfixerWith(t, "git-hook", style.configFile(), run.state)
		hook.argv = append(hook.argv, "pre-commit")
		if err := t.restore(); err != nil {
			return nil, err
		}
		if err := run.prime(); err != nil {
			return nil, err
		}
		ours, theirs := trials(run, hook)
		summaries, err := interleave(l.warmups, l.runs, ours, theirs)
		if err != nil {
			return nil, err
		}
		comparisons = append(comparisons, comparison{style, summaries[0], against, summaries[1]})
	}
	return comparisons, nil
}
