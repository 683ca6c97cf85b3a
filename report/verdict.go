// Package report turns the results of gates into a verdict, a hint and an exit
// code, and renders them.
package report

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/parsers"
)

// SchemaVersion changes when a field of the verdict goes or changes its meaning.
const SchemaVersion = 1

// MaxTailChars is the length of a gate's OutputTail in the verdict.
const MaxTailChars = 4000

// Verdict is the outcome of a run.
type Verdict struct {
	SchemaVersion int       `json:"schemaVersion"`
	OK            bool      `json:"ok"`
	ExitCode      int       `json:"exitCode"`
	GeneratedAt   Timestamp `json:"generatedAt"`
	// InputsFingerprint is the Merkle root of what was verified.
	InputsFingerprint string `json:"inputsFingerprint,omitempty"`
	// InputsCheck is Observed if it is so for every gate that has one.
	InputsCheck InputsCheck `json:"inputsCheck,omitempty"`
	// FailedGate is nil unless one gate is to blame.
	FailedGate *string `json:"failedGate"`
	// FilteredGates names the gates that were held back, and are not in Gates.
	FilteredGates []string `json:"filteredGates,omitempty"`
	// ChangedOnly is set when {changed} stood for the changed files alone.
	ChangedOnly bool `json:"changedOnly,omitempty"`
	// Covers is Staged or a commit's name, if that was verified and not the working tree.
	Covers string `json:"covers,omitempty"`
	// PrivateCopy is set if the working tree differed from what Covers names.
	PrivateCopy bool `json:"privateCopy,omitempty"`
	// Shard is set if the run took only a share of the gates.
	Shard *Share `json:"shard,omitempty"`
	// ProjectDir leads from the top of the repository to the project's root, if they differ.
	ProjectDir string `json:"projectDir,omitempty"`
	// Hint is one plain line that says what to fix first. It is nil when OK.
	Hint *string `json:"hint"`
	// Problem is the whole message of a failure of the pipeline itself.
	Problem    string   `json:"problem,omitempty"`
	DurationMs int64    `json:"durationMs"`
	Gates      []Result `json:"gates"`
}

// Run is what the engine knows when a run ends.
type Run struct {
	// Results is in the verdict's order. An empty Status is taken from the Reason.
	Results                  []Result
	Filtered                 []string
	Fingerprint, ProjectDir  string
	Shard                    *Share
	ChangedOnly, Interrupted bool
	Started                  time.Time
}

// New judges a run. It does not modify the run's slices.
func New(run Run) *Verdict {
	v := blank()
	v.InputsFingerprint, v.ChangedOnly = run.Fingerprint, run.ChangedOnly
	v.FilteredGates, v.Shard, v.ProjectDir = slices.Clone(run.Filtered), run.Shard, run.ProjectDir
	if !run.Started.IsZero() {
		v.DurationMs = time.Since(run.Started).Milliseconds()
	}
	v.Gates = slices.Grow(v.Gates, len(run.Results))
	interrupted := run.Interrupted
	for _, result := range run.Results {
		interrupted = interrupted || result.Reason == Interrupted
		// A shard keeps such a result, to show Merge that the gate is covered.
		if run.ChangedOnly && result.Reason == NoFiles && run.Shard == nil {
			v.FilteredGates = append(v.FilteredGates, result.Gate)
			continue
		}
		v.Gates = append(v.Gates, result.Completed())
		if v.InputsCheck != Declared && result.InputsCheck != "" {
			v.InputsCheck = result.InputsCheck
		}
	}

	if interrupted {
		return v.failPipeline(ExitInfrastructure, "interrupted before every gate had finished; run again")
	}
	if err := checkStatuses(v.Gates); err != nil {
		return v.failPipeline(ExitInfrastructure, internalPrefix+err.Error())
	}
	var blocking *Result
	v.ExitCode, blocking = judge(v.Gates)
	v.OK = v.ExitCode == ExitOK
	switch {
	case blocking != nil:
		v.FailedGate, v.Hint = new(blocking.Gate), new(blocking.hint())
	case v.Idle():
		v.Hint = new(pipelineHint("shard " + v.Shard.String() + " had no gate to execute, so it verifies nothing; merge the verdicts of all shards"))
	case !v.OK:
		v.Hint = new(pipelineHint("no gates executed, " + whyIdle(run)))
	}
	return v
}

const internalPrefix = "internal error: "

// Setup is the verdict of a run that a wrong config or invocation prevented.
func Setup(err error) *Verdict { return blank().failPipeline(ExitSetup, err.Error()) }

// Internal is the verdict of a run that hyperfixer or the machine broke.
func Internal(err error) *Verdict {
	return blank().failPipeline(ExitInfrastructure, internalPrefix+err.Error())
}

// Infrastructure is the verdict of a run that git or the disk prevented.
func Infrastructure(err error) *Verdict {
	return blank().failPipeline(ExitInfrastructure, err.Error())
}

// Unfinished is the verdict to leave on disk while commands run, so that a
// killed run does not leave an older green behind.
func Unfinished() *Verdict {
	return blank().failPipeline(ExitInfrastructure, "the last run has not finished: it is in progress or was killed")
}

// Refused returns a copy of v that keeps its results, but is red for a fault of the setup.
func (v *Verdict) Refused(err error) *Verdict {
	refused := *v
	refused.OK, refused.FailedGate = false, nil
	return refused.failPipeline(ExitSetup, err.Error())
}

func blank() *Verdict {
	return &Verdict{SchemaVersion: SchemaVersion, GeneratedAt: now(), Gates: []Result{}}
}

func (v *Verdict) failPipeline(exitCode int, problem string) *Verdict {
	v.ExitCode, v.Problem = exitCode, strings.TrimSpace(plain.Text(problem))
	if v.Problem == "" {
		v.Problem = "failed without a message"
	}
	v.Hint = new(pipelineHint(v.Problem))
	return v
}

func checkStatuses(results []Result) error {
	for i := range results {
		if r := &results[i]; r.Status != r.Reason.Status() {
			return fmt.Errorf("gate %q has the status %q but the reason %q", r.Gate, r.Status, r.Reason)
		}
	}
	return nil
}

// Completed fills in the fields that follow from the others.
func (r Result) Completed() Result {
	m := r.Reason.meaning()
	if r.Status == "" {
		r.Status = m.status
	}
	if r.Findings == nil {
		r.Findings = []parsers.Finding{}
	}
	if r.Note == "" {
		r.Note = m.note
	}
	if r.Reason == CacheHit {
		r.Cached, r.DurationMs = true, 0
		if !strings.Contains(r.Note, m.note) {
			r.Note = join(m.note, ", ", r.Note)
		}
	}
	if r.CacheRefuted && !strings.Contains(r.Note, refutedNote) {
		r.Note = join(refutedNote, "; ", r.Note)
	}
	if dropped := r.FindingsTotal - len(r.Findings); dropped <= 0 {
		r.FindingsTotal = 0
	} else if !strings.Contains(r.Note, "not recorded") {
		r.Note = join(r.Note, ", ", more(dropped, "finding")+" not recorded")
	}
	r.OutputTail = lastChars(r.OutputTail, MaxTailChars)
	return r
}

func lastChars(s string, count int) string {
	if len(s) <= count {
		return s
	}
	start := len(s)
	for ; count > 0 && start > 0; count-- {
		_, size := utf8.DecodeLastRuneInString(s[:start])
		start -= size
	}
	return s[start:]
}
