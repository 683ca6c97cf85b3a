// Hyperfixer runs a project's quality gates, cheapest first, and says whether
// the tree is good and, if not, what to fix first.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/report"
)

// version is set by the release build.
var version = "0.1.0-dev"

const description = `Runs a project's quality gates, cheapest first, and says what to fix.

Exit codes: 0 verified, 1 fix the code, 2 fix the setup, 3 a tool or the machine failed.`

// action is a subcommand's flags, and what it does with them.
type action interface {
	execute() (exitCode int)
}

type command struct {
	// A command without help is hidden.
	name, help string
	// model is what kong reads: an action, or a struct of actions tagged "cmd".
	model any
}

func commands() []command {
	return []command{
		{"run", "Run the gates in cost order and write the verdict.", &runCommand{}},
		{"fix", "Run every gate's fixCommand, then verify.", &fixCommand{}},
		{"watch", "Verify after each edit, and answer run and hint from what it knows.", &watchCommand{}},
		{"merge", "Join the verdicts of shards into one.", &mergeCommand{}},
		{"hint", "Print the first thing to fix, from the last verdict.", &hintCommand{}},
		{"log", "Print a gate's full output from the last run.", &logCommand{}},
		{"schema", "Print the JSON Schema of the config.", &schemaCommand{}},
		{"init", "Detect the project's tools and write a config.", &initCommand{}},
		{"doctor", "Check the config, the tools, the cache and the hooks.", &doctorCommand{}},
		{"install-hooks", "Install git hooks that verify each commit and push.", &installHooksCommand{}},
		{"git-hook", "", &gitHookCommand{}},
		{"install-claude", "Verify before Claude Code commits or pushes.", &installClaudeCommand{}},
		{"install-agent", "Verify before an agent commits or pushes, or write AGENTS.md.", &installAgentCommand{}},
		{"claude-hook", "Answer a Claude Code hook, whose payload is on stdin.", &claudeHookCommand{}},
		{"agent-hook", "Answer any agent's hook, whose payload is on stdin.", &agentHookCommand{}},
		{"explain", "Show what would run, and why.", &explainCommand{}},
		{"graph", "Print the gates' cost groups and edges.", &graphCommand{}},
		{"cache", "Inspect, prune or empty the cache.", &cacheCommands{}},
		{"completion", "Print a shell's completion script.", &completionCommand{}},
	}
}

func main() {
	postponeGC()
	os.Exit(execute(os.Args[1:]))
}

func execute(args []string) (exitCode int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(console.Stderr, "hyperfixer: internal error: %v\n%s", cause, debug.Stack())
			exitCode = report.ExitInfrastructure
		}
	}()
	// kong reflects on every command that it is given, so it gets only the one named.
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return len(args) > 0 && c.name == args[0] }); i >= 0 {
		all = all[i : i+1]
	}
	parsed, err := newParser(all).Parse(args)
	if err != nil {
		return usageError(args, err)
	}
	return parsed.Selected().Target.Addr().Interface().(action).execute()
}

func newParser(commands []command) *kong.Kong {
	var global struct {
		Version kong.VersionFlag `help:"Print the version."`
	}
	options := []kong.Option{
		kong.Name("hyperfixer"), kong.Description(description),
		kong.Vars{"version": version}, kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	}
	for _, c := range commands {
		var tags []string
		if c.help == "" {
			tags = []string{`hidden:""`}
		}
		options = append(options, kong.DynamicCommand(c.name, c.help, "", c.model, tags...))
	}
	return kong.Must(&global, options...)
}

// untilSignal returns a context that ends when the process is asked to.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 8)
	// A reader that has gone must not end the run. Ignoring SIGPIPE instead
	// would have the gates ignore it too.
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	go func() {
		for <-signals == syscall.SIGPIPE {
		}
		cancel()
	}()
	return ctx
}
