package agents

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/hyperfixer/hyperfixer/internal/atomicfile"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

const (
	// maxReturns is how often a session is sent back with no green tree in between.
	maxReturns = 5
	// maxSessions is how many sessions are remembered.
	maxSessions = 64
)

// streak is how often a session has been sent back, and for which tree last.
type streak struct {
	Session     string `json:"session"`
	Returns     int    `json:"returns"`
	Fingerprint string `json:"fingerprint"`
}

// endTurn sends the agent back for a fault in the code. Any other trouble lets
// it stop: more work would not help, and commits are blocked anyway.
func (h Hook) endTurn(p payload, here string) Reply {
	failed := h.inTime(func(ctx context.Context) *failure {
		own, _ := h.findHome(here, p.dir)
		locations, _ := h.locations(own, paths.Resolved(p.dir))
		if locations == nil && own.config != "" { // the agent has left the project
			locations, _ = h.locations(own, filepath.Dir(own.config))
		}
		for _, at := range locations {
			project, err := runner.Load(at)
			if err != nil {
				continue
			}
			verdict := project.Run(ctx, runner.Options{Wait: true, MaxCost: h.MaxCost})
			if mayReturn(streaksPath(project, at), p.session, verdict) {
				return failureOf(verdict, content{}.describe(project.Root))
			}
		}
		return nil
	})
	if failed == nil || failed.kind != report.ExitCodeWrong {
		return Reply{}
	}
	return h.Agent.sendBack(failed.message("found the tree red"))
}

func streaksPath(project *runner.Project, at runner.Location) string {
	out := paths.From(project.Root, project.Config.OutDir)
	if at.OutDir != "" {
		out = paths.From(at.Dir, at.OutDir)
	}
	return filepath.Join(out, "agent-stops.json")
}

// mayReturn counts a return to work. One that cannot be counted is refused, or it might never end.
func mayReturn(path, session string, verdict *report.Verdict) bool {
	var streaks []streak
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(data, &streaks) // a damaged file is replaced
	current := streak{Session: session}
	i := slices.IndexFunc(streaks, func(s streak) bool { return s.Session == session })
	if i >= 0 {
		current = streaks[i]
		streaks = slices.Delete(streaks, i, i+1)
	}
	switch {
	case verdict.OK && i >= 0:
	case verdict.ExitCode != report.ExitCodeWrong, current.Returns >= maxReturns, i >= 0 && current.Fingerprint == verdict.InputsFingerprint:
		return false
	default:
		streaks = append(streaks, streak{session, current.Returns + 1, verdict.InputsFingerprint})
	}
	data, err := json.Marshal(streaks[max(0, len(streaks)-maxSessions):])
	return err == nil && atomicfile.Write(path, data) == nil && !verdict.OK
}
