package runner

import (
	"errors"
	"io/fs"
	"os/exec"
	"slices"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/process"
)

// invocation is a gate's command or fixCommand, ready to start.
type invocation struct {
	command       []string
	program       string
	dir           string
	searchPath    string
	env           *environment
	files         []string // what {changed} stands for, from dir
	prepareThread func()
	due           []string // those of them that need checking, if not all
}

// invocation resolves a command of the gate, or else returns the result that
// takes the place of running it.
func (r *run) invocation(v *view, gate *graph.Gate, command []string) (invocation, *report.Result) {
	in := invocation{command: command, env: v.env.with(gate.Env)}
	if command == nil {
		return in, outcome(gate, report.NoCommand, "no command configured")
	}
	var err error
	if in.dir, err = v.dirOf(gate); err != nil {
		return in, outcome(gate, report.Misconfigured, err.Error())
	}
	if takesFiles(command) {
		if in.files, err = r.fileList(v, gate, in.dir); err != nil {
			return in, outcome(gate, report.Misconfigured, err.Error())
		}
		if len(in.files) == 0 && r.Changed {
			return in, outcome(gate, report.NoFiles, "no changed files")
		} else if len(in.files) == 0 {
			return in, outcome(gate, report.NoFiles, "no files match")
		}
	}
	tool := v.tool(command[0], in.dir, in.env)
	if tool.err != nil {
		return in, in.blameInstall(cannotStart(gate, tool.err))
	}
	in.program, in.searchPath = tool.path, v.localBins(in.dir)+in.env.Get("PATH")
	return in, nil
}

func cannotStart(gate *graph.Gate, cause error) *report.Result {
	if gate.Optional && (errors.Is(cause, exec.ErrNotFound) || errors.Is(cause, fs.ErrNotExist)) {
		return outcome(gate, report.ToolMissing, "optional, and the command failed to start: "+cause.Error())
	}
	return outcome(gate, report.CannotStart, "command failed to start: "+cause.Error())
}

// commandLines returns the command with {changed} filled in, in as many
// batches as the files need.
func (in *invocation) commandLines() [][]string {
	if !takesFiles(in.command) {
		return [][]string{in.command}
	}
	files := slices.Clone(in.files)
	if in.due != nil {
		files = slices.Clone(in.due)
	}
	for i, file := range files {
		if file[0] == '-' || file[0] == '@' { // an option, or a file of options
			files[i] = "./" + file
		}
	}
	var lines [][]string
	for _, batch := range process.Batches(in.command, files) {
		var line []string
		for _, argument := range in.command {
			if argument == graph.Changed {
				line = append(line, batch...)
			} else {
				line = append(line, argument)
			}
		}
		lines = append(lines, line)
	}
	return lines
}
