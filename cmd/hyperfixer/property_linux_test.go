package main_test

import "testing"

// These declare one file that never changes. What "wander" reads depends on what it has read.
const undeclaringGates = `
{"name": "all", "cost": 1, "command": ["describe", "directories"], "inputs": ["src/keep"]},
{"name": "some", "cost": 1, "command": ["wander"], "inputs": ["src/keep"]}`

func TestCachedVerdictEqualsUncachedWithUndeclaredReads(t *testing.T) {
	compareWithUncached(t, undeclaringGates, "all", "some")
}
