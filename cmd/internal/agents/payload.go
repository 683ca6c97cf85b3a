package agents

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/tidwall/gjson"
)

const byteOrderMark = "\uFEFF"

// payload is what an agent tells a hook. Input that is no payload reads as the zero one.
type payload struct {
	// command is the line that the agent is about to run, in dir.
	command, dir string
	// stopping is set at the end of a turn that the agent itself finished.
	stopping bool
	session  string
}

// readPayload takes every agent's spelling, since Cursor also runs Claude's hooks.
// here stands in for a missing directory.
func readPayload(data []byte, here string) (p payload) {
	root := gjson.ParseBytes(bytes.TrimPrefix(data, []byte(byteOrderMark)))
	if !root.IsObject() {
		return p
	}
	text := func(path string) string { return root.Get(path).Str }
	p.dir = paths.From(here, cmp.Or(text("cwd"), text("workspace_roots.0")))
	switch strings.ToLower(text("hook_event_name")) {
	case "stop", "afteragent":
		p.stopping = cmp.Or(text("status"), "completed") == "completed"
		p.session = cmp.Or(text("session_id"), text("conversation_id"))
	case "", "pretooluse", "beforetool", "beforeshellexecution":
		switch text("tool_name") {
		case "":
			p.command = text("command")
		case "Bash", "PowerShell", "Shell", "run_shell_command":
			p.command = text("tool_input.command")
			p.dir = paths.From(p.dir, cmp.Or(text("tool_input.workdir"), text("tool_input.working_directory"), text("tool_input.dir_path")))
		}
	}
	return p
}
