package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/process"
)

var errTimeout = errors.New("timed out")

// execute runs a command of the gate. Its batches share one timeout and one log.
func (r *run) execute(ctx context.Context, gate *graph.Gate, in *invocation, logName string) report.Result {
	if ctx.Err() != nil {
		return *outcome(gate, report.Interrupted, "interrupted")
	}
	defer r.views.expire()
	ctx, cancel := context.WithTimeoutCause(ctx, gate.Timeout, errTimeout)
	defer cancel()

	output := r.capture(gate, in, logName)
	command := process.Command{
		Path: in.program, Dir: in.dir, Env: in.env.Entries(in.dir, in.searchPath),
		Stdout: output.stdout, Stderr: output.stderr, PrepareThread: in.prepareThread,
	}
	started := time.Now()
	exit, err := runBatches(ctx, command, in.commandLines())
	duration := time.Since(started)

	result := judge(ctx, gate, exit, err)
	if result.Status == report.Pass && gate.FailOnOutput && len(output.stdout.start) > 0 {
		result = outcome(gate, report.UnexpectedOutput, "it printed output, and failOnOutput is set")
	}
	if err == nil && !exit.Stopped && exit.Signal == "" {
		result.ExitCode = &exit.Code
	}
	result.DurationMs = duration.Milliseconds()
	r.warn(output.finish(result))
	return *in.blameInstall(result)
}

// runBatches goes on after a failure, so that every file's findings are known.
func runBatches(ctx context.Context, command process.Command, lines [][]string) (process.Exit, error) {
	var worst process.Exit
	for _, command.Args = range lines {
		exit, err := process.Run(ctx, command)
		if err != nil || exit.Stopped || exit.Signal != "" {
			return exit, err
		}
		if worst.Code == 0 {
			worst = exit
		}
	}
	return worst, nil
}

// judge says what the way a command ended means.
func judge(ctx context.Context, gate *graph.Gate, exit process.Exit, startErr error) *report.Result {
	switch {
	case startErr != nil:
		return cannotStart(gate, startErr)
	case exit.Stopped && errors.Is(context.Cause(ctx), errTimeout):
		return outcome(gate, report.TimedOut, fmt.Sprintf("timed out after %dms", gate.Timeout.Milliseconds()))
	case exit.Stopped:
		return outcome(gate, report.Interrupted, "interrupted")
	case exit.Signal != "":
		return outcome(gate, report.Crashed, "killed by "+exit.Signal)
	case exit.Code == 0:
		return outcome(gate, report.Passed, "")
	case exit.Code == 126 || exit.Code == 127:
		return outcome(gate, report.CannotStart, fmt.Sprintf("command failed to start (exit code %d)", exit.Code))
	case shellSignal(exit.Code) != "":
		return outcome(gate, report.Crashed, fmt.Sprintf("killed by %s (exit code %d)", shellSignal(exit.Code), exit.Code))
	}
	return outcome(gate, report.NonZeroExit, "")
}

// shellSignal names the signal that a shell reports with an exit code of 128
// plus its number. Only numbers that Linux and macOS agree on are listed.
func shellSignal(code int) string {
	switch code - 128 {
	case 1:
		return "SIGHUP"
	case 2:
		return "SIGINT"
	case 4:
		return "SIGILL"
	case 6:
		return "SIGABRT"
	case 9:
		return "SIGKILL"
	case 11:
		return "SIGSEGV"
	case 15:
		return "SIGTERM"
	}
	return ""
}

func addNote(result *report.Result, note string) {
	if result.Note != "" {
		result.Note += "; "
	}
	result.Note += note
}
