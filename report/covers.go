package report

import "fmt"

// Staged is the Covers of a verdict on what the next commit would hold.
const Staged = "staged"

// Content words a verdict's Covers for a sentence.
func Content(covers string) string {
	if covers == Staged {
		return "the staged content"
	}
	return fmt.Sprintf("commit %.12s", covers)
}

// scope is empty for an unsharded verdict on the working tree.
func (v *Verdict) scope() string {
	if v.Covers == "" {
		return v.Shard.scope()
	}
	return ", in " + Content(v.Covers) + v.Shard.scope()
}

// Staleness says why a stale verdict does not describe the working tree.
func (v *Verdict) Staleness() error {
	if v.PrivateCopy {
		return fmt.Errorf("this verdict covers %s, not the working tree; `hyperfixer run` verifies that", Content(v.Covers))
	}
	return ErrStale
}
