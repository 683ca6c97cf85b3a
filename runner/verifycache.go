package runner

import "github.com/hyperfixer/hyperfixer/report"

// retry has a task run on all its files, in place of any pass that the cache holds.
func (t *task) retry(wouldHit bool) {
	if t.due, t.retried = nil, wouldHit; wouldHit {
		t.why = "to verify its cached pass"
	}
}

// confront marks the result of a retried task that belies its pass. The pass is
// evicted as after any failure.
func (t *task) confront() {
	t.result.CacheRefuted = t.retried && t.result.Status == report.Fail
}
