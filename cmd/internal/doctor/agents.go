package doctor

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/hyperfixer/hyperfixer/cmd/internal/agents"
)

func agentChecks(root string) (checks []Check) {
	add := func(status Status, message, fix string) {
		checks = append(checks, Check{Topic: "agent hooks", Status: status, Message: message, Fix: fix})
	}
	var installed []string
	for _, agent := range agents.All() {
		switch events, err := agent.Installed(root); {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			add(Note, "cannot read "+agent.Settings(root)+": "+err.Error(), "")
		case events != nil:
			installed = append(installed, agent.Name+" ("+strings.Join(events, ", ")+")")
		}
	}
	switch list := strings.Join(installed, ", "); {
	case installed == nil:
		add(Note, "none of hyperfixer's", "`hyperfixer install-agent claude|cursor|codex|gemini` verifies before an agent commits or pushes")
	case agents.FindsBinary(root):
		add(OK, list, "")
	default:
		add(Problem, list+": without a binary to start, every commit and push is blocked", "put hyperfixer on PATH or in node_modules")
	}
	return checks
}
