// Package agents installs and answers the hooks of coding agents.
package agents

import "time"

// Agent is one coding agent's hook protocol.
type Agent struct {
	// Name is what the command line calls it.
	Name string
	// Trust is what the user must do before the agent runs a project's hooks.
	Trust string

	settings string
	// entry is our subcommand that answers it.
	entry string
	// beforeShell and endOfTurn are the names of its events.
	beforeShell, endOfTurn string
	// matcher names its shell tools, where beforeShell fires for other tools too.
	matcher string
	// projectVariable holds the directory that it was started in.
	projectVariable string
	// ownTimeout is how long it waits for a hook that sets no timeout.
	ownTimeout, timeoutUnit time.Duration
	// flat is set if an event lists handlers, and not groups of them.
	flat bool
	// followsUp is set if it goes back to work on a JSON message, and not on exit 2.
	followsUp bool
}

// Named returns the agent of that name: claude, cursor, codex or gemini.
func Named(name string) (Agent, bool) {
	for _, agent := range All() {
		if agent.Name == name {
			return agent, true
		}
	}
	return Agent{}, false
}

// All returns the agents that have hooks.
func All() []Agent {
	return []Agent{
		{
			Name: "claude", settings: ".claude/settings.json", entry: "claude-hook",
			beforeShell: "PreToolUse", endOfTurn: "Stop", matcher: "Bash|PowerShell",
			projectVariable: "CLAUDE_PROJECT_DIR", ownTimeout: 10 * time.Minute, timeoutUnit: time.Second,
		},
		{
			Name: "cursor", settings: ".cursor/hooks.json", entry: "agent-hook cursor",
			beforeShell: "beforeShellExecution", endOfTurn: "stop", flat: true, followsUp: true,
			projectVariable: "CURSOR_PROJECT_DIR", ownTimeout: time.Minute, timeoutUnit: time.Second,
			Trust: "Cursor runs it only in a trusted workspace.",
		},
		{
			Name: "codex", settings: ".codex/hooks.json", entry: "agent-hook codex",
			beforeShell: "PreToolUse", endOfTurn: "Stop", matcher: "Bash", ownTimeout: 10 * time.Minute, timeoutUnit: time.Second,
			Trust: "Codex skips it until you trust it in /hooks.",
		},
		{
			Name: "gemini", settings: ".gemini/settings.json", entry: "agent-hook gemini",
			beforeShell: "BeforeTool", endOfTurn: "AfterAgent", matcher: "run_shell_command",
			projectVariable: "GEMINI_PROJECT_DIR", ownTimeout: time.Minute, timeoutUnit: time.Millisecond,
			Trust: "Gemini CLI treats a new or changed hook as untrusted.",
		},
	}
}
