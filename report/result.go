package report

import "github.com/hyperfixer/hyperfixer/parsers"

// Status is how a gate ended.
type Status string

// The statuses of a gate.
const (
	Pass  Status = "pass"
	Fail  Status = "fail"
	Skip  Status = "skip"
	Error Status = "error"
)

// Reason says why a gate has its status. The set is closed.
type Reason string

// The reasons, grouped by the status that each implies.
const (
	Passed   Reason = "passed"
	CacheHit Reason = "cache-hit"

	NonZeroExit      Reason = "non-zero-exit"
	UnexpectedOutput Reason = "unexpected-output"

	NoCommand        Reason = "no-command"
	ToolMissing      Reason = "optional-tool-missing"
	NoFiles          Reason = "no-files"
	EarlierFailure   Reason = "earlier-failure"
	DependencyFailed Reason = "dependency-failed"

	Misconfigured Reason = "misconfigured"
	CannotStart   Reason = "cannot-start"
	TimedOut      Reason = "timed-out"
	Crashed       Reason = "crashed"
	Interrupted   Reason = "interrupted"
)

// InputsCheck says what a cache hit has to match.
type InputsCheck string

// The checks.
const (
	Observed InputsCheck = "observed" // all that the gate was seen to read, as well as what it declares
	Declared InputsCheck = "declared"
)

// Result is one gate's entry in the verdict.
type Result struct {
	Gate       string `json:"gate"`
	Status     Status `json:"status"`
	Reason     Reason `json:"reason"`
	DurationMs int64  `json:"durationMs"`
	// ExitCode is nil where no process ended by itself.
	ExitCode *int `json:"exitCode"`
	Cached   bool `json:"cached,omitempty"`
	// CacheRefuted is set if the gate failed where the cache held a pass for it.
	CacheRefuted bool `json:"cacheRefuted,omitempty"`
	// Key is empty for a gate that cannot be cached.
	Key string `json:"key,omitempty"`
	// InputsCheck is set for a gate with a key.
	InputsCheck InputsCheck `json:"inputsCheck,omitempty"`
	// Observation names what the gate was seen to read and its state, for `hint` to check.
	Observation string `json:"observation,omitempty"`
	// Why is the first difference from the gate's last pass, for a gate that ran.
	Why string `json:"why,omitempty"`
	// Log is the path of the full output, from the project root.
	Log      string            `json:"log,omitempty"`
	Findings []parsers.Finding `json:"findings"`
	// FindingsTotal is set only when Findings was capped.
	FindingsTotal int `json:"findingsTotal,omitempty"`
	// Summary is the most telling line of output, for a failure without findings.
	Summary    string `json:"summary,omitempty"`
	OutputTail string `json:"outputTail"`
	Note       string `json:"note,omitempty"`
}

// WentWrong reports whether the gate failed or had an error.
func (r *Result) WentWrong() bool { return r.Status == Fail || r.Status == Error }
