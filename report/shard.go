package report

import (
	"slices"

	"github.com/hyperfixer/hyperfixer/graph"
)

// Share says which shard a verdict is of, and holds what Merge checks.
type Share struct {
	graph.Shard
	// Fingerprint is of the tree before any gate ran, so all shards of a commit have the same.
	Fingerprint string `json:"fingerprint"`
	// Plan names the gates of all shards together, in the verdict's order.
	Plan []string `json:"plan"`
}

// Idle reports whether v is of a shard that had nothing to execute, through no
// fault of its own. Such a verdict is red, since it verifies nothing.
func (v *Verdict) Idle() bool {
	return v.Shard != nil && len(v.Shard.Plan) > 0 && v.Problem == "" &&
		!slices.ContainsFunc(v.Gates, func(r Result) bool {
			m := r.Reason.meaning()
			return m.status != Skip || m.exitCode != ExitOK
		})
}

// ProcessExitCode is ExitCode, except that an idle shard does not fail its job.
func (v *Verdict) ProcessExitCode() int {
	if v.Idle() {
		return ExitOK
	}
	return v.ExitCode
}

func (s *Share) scope() string {
	if s == nil {
		return ""
	}
	return ", in shard " + s.String()
}
