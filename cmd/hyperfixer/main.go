// Hyperfixer runs a project's quality gates, cheapest first, and says whether
// the tree is good and, if not, what to fix first.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/hyperfixer/hyperfixer/report"
)

// version is set by the release build.
var version = "0.1.0-dev"

type cli struct {
	Run  runCommand  `cmd:"" help:"Run the gates in cost order and write the verdict."`
	Fix  fixCommand  `cmd:"" help:"Run every gate's fixCommand, then verify."`
	Hint hintCommand `cmd:"" help:"Print the first thing to fix, from the last verdict."`

	Version kong.VersionFlag `help:"Print the version."`
}

// command is a subcommand, which returns its exit code.
type command interface {
	execute(ctx context.Context) int
}

const description = `Runs a project's quality gates, cheapest first, and says what to fix.

Exit codes: 0 verified, 1 fix the code, 2 fix the setup, 3 a tool or the machine failed.`

func main() { os.Exit(execute(os.Args[1:])) }

func execute(args []string) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(os.Stderr, "hyperfixer: internal error: %v\n%s", cause, debug.Stack())
			code = report.ExitInfrastructure
		}
	}()
	parser := kong.Must(&cli{}, kong.Name("hyperfixer"), kong.Description(description),
		kong.Vars{"version": version}, kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	parsed, err := parser.Parse(args)
	if err != nil {
		return usageError(args, err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A reader that has gone must not end the run. Ignoring the signal instead
	// would have the gates ignore it too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return parsed.Selected().Target.Addr().Interface().(command).execute(ctx)
}
