package runner

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/parsers"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/observe"
	"github.com/hyperfixer/hyperfixer/runner/internal/trace"
)

// thoroughness is how much of a gate's reading was seen.
type thoroughness byte

const (
	untraced thoroughness = iota // the system could not
	partial                      // it was tried, and has gaps
	complete
)

// observed is what a gate was seen to read, and the state that it was in.
type observed struct {
	thoroughness
	set, state hashing.Digest
}

// stamp fills in the result's fields. An empty set has nothing to check.
func (o observed) stamp(result *report.Result) {
	if result.InputsCheck = report.Declared; o.thoroughness == complete {
		result.InputsCheck = report.Observed
	}
	if o.set != (hashing.Digest{}) {
		result.Observation = setName(o.set) + ":" + setName(o.state)
	}
}

// executeObserved runs a cacheable task's command under the tracer. If tracing
// may have changed how it went, it runs it again without.
func (r *run) executeObserved(ctx context.Context, t *task, also func(trace.Access)) {
	if cause := trace.Hindrance(t.program); cause != "" {
		t.result = r.execute(ctx, t.Gate, &t.invocation, t.Gate.Name)
		addNote(&t.result, "not observed: "+cause)
		t.observed.thoroughness = partial
		return
	}
	recorder := observe.NewRecorder(r.project.top(), t.env.places())
	recorder.Record(trace.Access{Path: t.program, Op: trace.Execute, Follow: true})
	tracer := trace.New(func(a trace.Access) { recorder.Record(a); also(a); r.project.resident.noteAccess(a) })
	traced := t.invocation
	traced.prepareThread = tracer.Attach
	t.result = r.execute(ctx, t.Gate, &traced, t.Gate.Name)
	outcome := tracer.Finish()
	switch cause := interference(outcome, &t.result); {
	case cause != "" && ctx.Err() == nil: // what the first try read still has to match
		t.result = r.execute(ctx, t.Gate, &t.invocation, t.Gate.Name)
		addNote(&t.result, `run again without tracing, as `+cause+` ("observe": false saves the first try)`)
		t.observed.thoroughness = partial
	case outcome.Refused:
		return
	case outcome.Gap != "":
		addNote(&t.result, "not fully observed: "+outcome.Gap)
		t.observed.thoroughness = partial
	default:
		t.observed.thoroughness = complete
	}
	if ctx.Err() == nil && t.uncacheable == nil {
		t.uncacheable = r.conclude(t, recorder)
	}
}

// interference names the way in which tracing may have changed a result, or returns "".
func interference(outcome trace.Outcome, result *report.Result) string {
	const interruption = "a signal interrupted a traced call"
	switch {
	case outcome.Hindered != "":
		return outcome.Hindered
	case result.Reason == report.TimedOut:
		return ""
	case outcome.Unrestarted: // even a pass: a file that could not be seen may be the one at fault
		return interruption
	case !result.WentWrong():
		return ""
	case outcome.MayHaveFailed != "":
		return outcome.MayHaveFailed
	}
	// Most interrupted calls restart, so a failure that explains itself otherwise stands.
	tail := strings.ToLower(result.OutputTail)
	located := slices.ContainsFunc(result.Findings, func(f parsers.Finding) bool { return f.File != "" })
	if outcome.Interrupted && (!located || strings.Contains(tail, "eintr") || strings.Contains(tail, "interrupted system call")) {
		return interruption
	}
	return ""
}

// conclude takes the state of what the task read, and says if that did not hold still.
func (r *run) conclude(t *task, recorder *observe.Recorder) error {
	now := r.views.current()
	outputs := now.Outputs(t.dir, written(t.Gate))
	set := recorder.Conclude(now.Root, func(path string, isDir bool) bool {
		relative, err := filepath.Rel(t.dir, path)
		e := hashing.Entry{Path: relative}
		if isDir {
			e.Mode = fs.ModeDir
		}
		return err == nil && outputs.Selects(t.dir, e)
	})
	if t.passed != nil {
		set = t.passed.extend(set)
	}
	t.set = set
	t.observed.set, t.observed.state = r.sets.put(set), now.survey.Digest(set)
	switch path, own := recorder.Disturbance(); {
	case own:
		return fmt.Errorf("it read %s and then rewrote it", r.project.display(path))
	case path != "":
		t.observed.state = hashing.Digest{} // nor may the verdict vouch for it
		return fmt.Errorf("%s changed while the gate ran", r.project.display(path))
	}
	return nil
}

// accepts reports whether a record made this thoroughly may stand for the task.
func (t *task) accepts(made thoroughness) bool {
	return made != untraced || t.Gate.Unobserved || !trace.Available()
}

// stateOf returns the state of a stored set in the task's view.
func (c *cache) stateOf(ctx context.Context, t *task, set hashing.Digest) (state hashing.Digest, ok bool) {
	if set == (hashing.Digest{}) {
		return state, true
	}
	found := t.view.states.Get(set, func() *hashing.Digest {
		if data := c.readSet(ctx, set); data != nil {
			return new(t.view.survey.Digest(data))
		}
		return nil
	})
	if found == nil {
		return state, false
	}
	return *found, true
}

// readSet returns nil if the set is neither in the out dir nor in the store.
func (c *cache) readSet(ctx context.Context, digest hashing.Digest) observe.Set {
	if digest == (hashing.Digest{}) {
		return nil
	}
	set := c.run.sets.get(setName(digest))
	if set == nil {
		set, _ = c.readBlob(ctx, digest)
		c.run.sets.put(set)
	}
	return set
}

// storeSet returns the blobs that keep the task's set in the store.
func (c *cache) storeSet(t *task) ([]hashing.Digest, error) {
	if len(t.set) == 0 {
		return nil, nil
	}
	blob, err := c.cas.PutBlob(bytes.NewReader(t.set))
	return []hashing.Digest{blob}, err
}
