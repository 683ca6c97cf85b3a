package agents

import (
	"bytes"
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hyperfixer/hyperfixer/cmd/internal/agents/shell"
)

func settingsSamples() []string {
	return []string{
		"{\n  \"z\": 1,\n  \"a\": [2.50, \"\\u00e9\"]\n}\n",
		"\uFEFF// top\r\n{\r\n\t\"model\": \"x\", // why\r\n}\r\n// end",
		"{\n    \"a\": 1 // last\n}",
		"{\n  \"hooks\": {\n    \"PreToolUse\": [\n      {\"hooks\": [{\"command\": \"mine\"}]} /* keep */\n    ]\n  }\n}\n",
	}
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	for _, name := range []string{"claude", "codex", "gemini"} {
		agent, _ := Named(name)
		for _, sample := range settingsSamples() {
			installed, err := agent.Install([]byte(sample), Setup{Stop: true})
			if err != nil || bytes.Count(installed, []byte("hyperfixer "+agent.entry)) != 2 {
				t.Fatalf("%s: %v\n%s", name, err, installed)
			}
			if removed, err := agent.Uninstall(installed); err != nil || string(removed) != sample {
				t.Errorf("%s: %v\n got %q\nwant %q", name, err, removed, sample)
			}
		}
	}
}

func FuzzSettings(f *testing.F) {
	for _, sample := range settingsSamples() {
		f.Add([]byte(sample), false)
	}
	f.Add([]byte(`{"hooks":{"stop":[1,{"command":"hyperfixer agent-hook cursor","timeout":1e99}]}}`), true)
	f.Fuzz(func(t *testing.T, settings []byte, flat bool) {
		agent, _ := Named("claude")
		if flat {
			agent, _ = Named("cursor")
		}
		once, err := agent.Install(settings, Setup{Stop: true})
		if err != nil {
			return
		}
		if twice, err := agent.Install(once, Setup{}); err != nil || !bytes.Equal(once, twice) {
			t.Fatalf("a second install gives %v\n%s\n%s", err, once, twice)
		}
		removed, err := agent.Uninstall(once)
		if _, malformed := parseDocument(removed); err != nil || malformed != nil {
			t.Fatalf("%v, %v\n%s", err, malformed, removed)
		}
		if json.Valid(settings) && (!json.Valid(once) || !json.Valid(removed)) {
			t.Fatalf("plain JSON is plain no more\n%s\n%s", once, removed)
		}
	})
}

func FuzzPayload(f *testing.F) {
	f.Add([]byte(`{"tool_name": "Bash", "cwd": "/", "tool_input": {"command": "cd a && git push"}}`))
	f.Add([]byte("\uFEFF" + `{"hook_event_name": "beforeShellExecution", "command": "git commit", "workspace_roots": ["/a"]}`))
	f.Add([]byte(`{"hook_event_name": "Stop", "session_id": 1}`))
	here := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		p := readPayload(data, here)
		for _, op := range shell.Find(p.command, p.dir) {
			if p.stopping || !filepath.IsAbs(op.Dir) {
				t.Errorf("%+v gives %+v", p, op)
			}
		}
	})
}

func TestPanicBlocks(t *testing.T) {
	hook := Hook{Context: func() context.Context { panic("bug") }}
	reply := hook.Answer(strings.NewReader(`{"tool_name": "Bash", "tool_input": {"command": "git push"}}`))
	if reply.ExitCode != exitBlock || reply.Stdout != "" || !strings.Contains(reply.Stderr, "infrastructure") {
		t.Errorf("%+v", reply)
	}
}

func TestInstructionsAreFoundWithAnyLineEnding(t *testing.T) {
	for _, newline := range []string{"\n", "\r\n", "\r"} {
		once, _ := AddInstructions([]byte("\uFEFF# Rules\n"))
		saved := bytes.ReplaceAll(once, []byte("\n"), []byte(newline))
		if twice, err := AddInstructions(saved); err != nil || bytes.Count(twice, []byte(blockStart)) != 1 {
			t.Errorf("%v: %q", err, twice)
		}
	}
}
