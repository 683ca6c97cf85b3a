package runner

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/report"
)

// task is one gate's way through a run: prepared, then recalled from the cache
// or executed, then settled.
type task struct {
	graph.Step
	needs, dependents []*task
	pending           int // needs that have not settled

	invocation
	sight []seen
	key   hashing.Digest
	// uncacheable says why the task has no key that a pass may be stored under.
	uncacheable error
	// covered is the gate's part of the fingerprint, if it was taken with the key.
	covered *hashing.Digest

	result report.Result
}

// seen is a set of files that a gate can see.
type seen struct {
	label string
	*hashing.Tree
}

var (
	errNoInputs = errors.New("no inputs")
	errNoMatch  = errors.New("inputs match no file")
)

// prepare works out the task's command and key. It settles a task that has
// nothing to run.
func (r *run) prepare(v *view, t *task) {
	var instead *report.Result
	if t.invocation, instead = r.invocation(v, t.Gate, t.Gate.Command); instead != nil {
		t.result = *instead
		return
	}
	if t.Gate.Inputs == nil {
		t.uncacheable = errNoInputs
		return
	}
	t.sight = t.look(v)
	inputs := t.sight[0].Tree
	if inputs.Empty() && inputs.Doubt() == nil {
		t.uncacheable = errNoMatch
		return
	}
	t.covered = new(v.coverage(t.Gate, t.dir, inputs, r.Changed))
	if t.uncacheable = t.doubt(); t.uncacheable == nil {
		t.key = t.manifest(v).hash()
	}
}

// look returns what the task can see in a view, its inputs first.
func (t *task) look(v *view) []seen {
	return []seen{
		{"inputs", v.inputsOf(t.Gate, t.dir)},
		{"pins", v.pinsOf(t.dir)},
		{"tool", v.toolchain(t.Gate.Command, t.dir, t.env)},
		{"listed files", v.Files(t.dir, t.files)},
	}
}

func (t *task) doubt() error {
	for _, seen := range t.sight {
		if err := seen.Doubt(); err != nil {
			return err
		}
	}
	for _, need := range t.needs {
		if need.uncacheable != nil {
			return fmt.Errorf("it depends on %s, which is not cached", need.Gate.Name)
		}
	}
	return nil
}

// heldStill checks that what the task's key stands for is what its command saw.
func (t *task) heldStill(v *view) error {
	for i, now := range t.look(v) {
		if path := t.sight[i].Disturbance(now.Tree); strings.HasSuffix(path, "/") {
			return fmt.Errorf("a file came and went in %s while the gate ran", path)
		} else if path != "" {
			return fmt.Errorf("%s changed while the gate ran", path)
		}
	}
	return nil
}

func (t *task) settled() bool { return t.result.Reason != "" }

// blocks reports whether the task's dependents must not run.
func (t *task) blocks() bool {
	switch t.result.Reason {
	case report.EarlierFailure, report.DependencyFailed:
		return true
	}
	return t.result.WentWrong()
}

// outcome returns the result of a gate for which no process ran to its end.
func outcome(gate *graph.Gate, reason report.Reason, note string) *report.Result {
	return &report.Result{Gate: gate.Name, Status: reason.Status(), Reason: reason, Note: note}
}
