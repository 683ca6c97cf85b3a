package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const (
	// agentPayload mentions a commit without making one, so the line has to be parsed.
	agentPayload = `{"session_id": "bench", "hook_event_name": "PreToolUse", "tool_name": "Bash", ` +
		`"tool_input": {"command": "cd packages && git log --oneline | grep \"fix commit\" | head -5"}}`
	// agentAllowance is what the hook may add to the program's start.
	agentAllowance = time.Millisecond
)

// agentScenario times the hook that runs before each of an agent's shell commands.
func agentScenario() scenario {
	return scenario{"agent", map[string]float64{"small": 3}, func(l *lab, t tree) ([]comparison, error) {
		return l.compareHook(t, "original on Bun", l.bunPath, l.originalPath, "claude-hook")
	}}
}

// agentFloorScenario holds the same hook to the time of --version.
func agentFloorScenario() scenario {
	return scenario{"agent-floor", map[string]float64{"small": 0}, func(l *lab, t tree) ([]comparison, error) {
		compared, err := l.compareHook(t, "--version", l.binary, "--version")
		if err != nil {
			return nil, err
		}
		if extra := compared[0].ours.median - compared[0].baseline.median; extra > agentAllowance {
			return compared, fmt.Errorf("the hook takes %v more than --version, and may take %v", extra, agentAllowance)
		}
		return compared, nil
	}}
}

// compareHook starts both commands from sh, as an agent does, with the payload on stdin.
func (l *lab) compareHook(t tree, against string, argv ...string) ([]comparison, error) {
	payload := filepath.Join(l.work, "agent-payload.json")
	if err := os.WriteFile(payload, []byte(agentPayload), 0o644); err != nil {
		return nil, err
	}
	fed := func(argv ...string) (sample, error) {
		return t.execute(append([]string{"sh", "-c", `exec "$@" <"$0"`, payload}, argv...))
	}
	ours := func() (sample, error) {
		s, err := fed(l.binary, "claude-hook", "--deadline", "9m45s")
		if err == nil && s.Output != "" {
			err = errors.New("the hook printed " + s.Output)
		}
		return s, err
	}
	summaries, err := interleave(l.warmups, l.runs, ours, func() (sample, error) { return fed(argv...) })
	if err != nil {
		return nil, err
	}
	return []comparison{{"-", summaries[0], against, summaries[1]}}, nil
}
