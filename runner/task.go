package runner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/observe"
	"github.com/hyperfixer/hyperfixer/runner/internal/outputs"
)

// task is one gate's way through a run: prepared, then recalled from the cache
// or executed, then settled.
type task struct {
	graph.Step
	needs, dependents []*task
	pending           int // needs that have not settled

	invocation
	view  *view    // that it was keyed on
	sight manifest // the files that it can see
	key   hashing.Digest
	// uncacheable says why the task has no key that a pass may be stored under.
	uncacheable error
	// covered is the gate's part of the fingerprint, if it was taken with the key.
	covered *hashing.Digest
	// built is the digest of its outputs, once it has passed with some.
	built *hashing.Digest

	variants []variant
	// believed is set if the cache may hold a pass for the task as it is now.
	believed bool
	// retried is set if it would have been a hit, and runs to verify that.
	retried  bool
	observed observed
	set      observe.Set
	// final is the key of its pass, once it has passed.
	final hashing.Digest

	why      string
	lastSet  hashing.Digest
	lastPass hashing.Digest
	passed   *passedFiles
	forecast report.Forecast
	result   report.Result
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
	if t.view = v; t.Gate.Inputs == nil {
		t.uncacheable = errNoInputs
		return
	}
	t.sight = t.look(v, r.Changed)
	inputs := t.seen(inputsLabel)
	if inputs.Empty() && inputs.Doubt() == nil {
		t.uncacheable = errNoMatch
		return
	}
	t.covered = new(v.coverage(t.Gate, t.dir, inputs, r.Changed))
	if t.uncacheable = t.doubt(); t.uncacheable == nil {
		t.key = t.manifest().hash()
	}
}

// look returns the files that the task can see in a view, other packages' aside.
func (t *task) look(v *view, changedOnly bool) manifest {
	listed := v.filesOf(t.Gate, t.dir)
	if changedOnly && t.Gate.Files == nil {
		listed = v.Files(t.dir, t.files)
	}
	return manifest{
		treeItem(inputsLabel, v.inputsOf(t.Gate, t.dir)),
		treeItem(filesLabel, listed),
		treeItem("pins", v.pinsOf(t.dir)),
		treeItem(toolLabel, v.toolchain(t.Gate.Command, t.dir, t.env)),
	}
}

func (t *task) seen(label string) *hashing.Tree {
	return t.sight[slices.IndexFunc(t.sight, func(i item) bool { return i.label == label })].tree
}

func (t *task) doubt() error {
	for _, seen := range t.sight {
		if err := seen.tree.Doubt(); err != nil {
			return err
		}
	}
	for _, need := range t.needs {
		if need.uncacheable != nil && need.built == nil {
			return fmt.Errorf("it depends on %s, which is not cached", need.Gate.Name)
		}
	}
	return t.view.closureOf(groupsSeenBy(t.Gate)).doubt
}

// heldStill checks that what the task's key stands for is what its command saw.
func (t *task) heldStill(now *view, changedOnly bool) error {
	var path string
	for i, seen := range t.look(now, changedOnly) {
		path = cmp.Or(path, t.sight[i].tree.Disturbance(seen.tree))
	}
	packages := packagesSeenBy(t.Gate)
	now.Each(len(packages), func(i int) { now.sourcesOf(packages[i]) })
	for _, p := range packages {
		path = cmp.Or(path, t.view.sourcesOf(p).Disturbance(now.sourcesOf(p)))
	}
	if strings.HasSuffix(path, "/") {
		return fmt.Errorf("a file came and went in %s while the gate ran", path)
	} else if path != "" {
		return fmt.Errorf("%s changed while the gate ran (if gates write it, leave it out of the inputs, as .gitignore does for auto)", path)
	}
	return nil
}

// site is the task's outputs in a view.
func (t *task) site(v *view) outputs.Site {
	return outputs.Site{Snapshot: v.Snapshot, Dir: t.dir, Tree: v.Outputs(t.dir, t.Gate.Outputs)}
}

// yield notes the listing of the task's outputs. An empty one says nothing of
// its work, so its dependents then take its key.
func (t *task) yield(listing hashing.Digest) {
	if listing != (hashing.Digest{}) && listing != hashing.Sum(nil) {
		t.built = &listing
	}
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
