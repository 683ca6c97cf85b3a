package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

// tool is a program set up to verify one tree.
type tool struct {
	name  string
	tree  tree
	argv  []string
	state string // the folder that it keeps at the root; its cache is the "cache" in it
	// confirm proves from what a run left that so many gates ran and the rest were hits.
	confirm func(t tool, s sample, misses int) error
}

// hyperfixer is our binary with the config of a style.
func (l *lab) hyperfixer(t tree, style inputStyle) tool {
	return l.hyperfixerWith(t, "run", style.configFile(), ".hyperfixer-"+string(style))
}

func (l *lab) hyperfixerWith(t tree, command, config, state string) tool {
	return tool{"hyperfixer", t, []string{l.binary, command, "--config", config, "--out-dir", state}, state, confirmVerdict}
}

func (l *lab) original(t tree) tool {
	const state = ".hyperfixer-original"
	return tool{"original on Bun", t, []string{l.bunPath, l.originalPath, "run", "--out-dir", state}, state, confirmVerdict}
}

func (l *lab) turbo(t tree) tool {
	argv := []string{l.turboPath, "--skip-infer", "run"}
	for _, task := range t.stack.tasks() {
		argv = append(argv, task.name)
	}
	return tool{"turbo", t, argv, ".turbo", confirmTurbo}
}

// run times one run, which must miss exactly so many gates.
func (t tool) run(misses int) (sample, error) {
	s, err := t.tree.execute(t.argv)
	if err != nil {
		return s, err
	}
	if err := t.confirm(t, s, misses); err != nil {
		return s, fmt.Errorf("%v in %s: %w\n%s", t.argv, t.tree.dir, err, s.Output)
	}
	return s, nil
}

// hit times a run in which every gate is cached.
func (t tool) hit() (sample, error) { return t.run(0) }

func (t tool) forget() error { return os.RemoveAll(t.tree.path(t.state)) }

// warm caches every gate, keeping what is there. It is for turbo, whose version
// is pinned and whose misses each start npm.
func (t tool) warm() error {
	_, err := t.tree.execute(t.argv)
	return err
}

// prime leaves the state of one first run, with nothing from another binary or scenario.
func (t tool) prime() error {
	if err := t.forget(); err != nil {
		return err
	}
	_, err := t.run(t.tree.gates())
	return err
}

// verdict is what the benchmark reads of our verdict and of the original's.
type verdict struct {
	OK          bool
	GeneratedAt time.Time
	Gates       []struct {
		Status string
		Cached bool
		Log    string
	}
}

// verdict reads the green verdict that the sampled run wrote.
func (t tool) verdict(s sample) (verdict, error) {
	var v verdict
	text, err := os.ReadFile(t.tree.path(t.state, "verdict.json"))
	if err != nil {
		return v, err
	}
	if err := json.Unmarshal(text, &v); err != nil {
		return v, err
	}
	if !v.OK || v.GeneratedAt.Before(s.Started.Truncate(time.Millisecond)) {
		return v, errors.New("the run wrote no green verdict")
	}
	return v, nil
}

func confirmVerdict(t tool, s sample, misses int) error {
	v, err := t.verdict(s)
	if err != nil {
		return err
	}
	var passed, ran int
	for _, gate := range v.Gates {
		if gate.Status == "pass" {
			passed++
		}
		if !gate.Cached {
			ran++
		}
	}
	if passed != t.tree.gates() || ran != misses {
		return fmt.Errorf("%d gates passed and %d ran, want %d and %d", passed, ran, t.tree.gates(), misses)
	}
	return nil
}

func confirmTurbo(t tool, s sample, misses int) error {
	return expectOutput(s, fmt.Sprintf(" %d cached, %d total", t.tree.gates()-misses, t.tree.gates()))
}

func expectOutput(s sample, want string) error {
	if !strings.Contains(s.Output, want) {
		return fmt.Errorf("the output lacks %q", want)
	}
	return nil
}
