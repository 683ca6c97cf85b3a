package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
	"golang.org/x/term"
)

// console shows a run: the report or the JSON on stdout, all else on stderr.
type console struct {
	json, quiet bool
	stdout      *bufio.Writer // holds cache hits until there is something to wait for
	report      report.Printer
	live        bool // a command has started
}

func newConsole(json, quiet bool) *console {
	c := &console{json: json, quiet: quiet, stdout: bufio.NewWriterSize(os.Stdout, 32<<10)}
	c.report = report.Printer{Out: c.stdout, Color: wantsColor(os.Stdout)}
	if json || quiet {
		c.report.Out = io.Discard
	}
	return c
}

func wantsColor(file *os.File) bool {
	if os.Getenv("NO_COLOR") != "" {
		return false
	}
	if force := os.Getenv("FORCE_COLOR"); force != "" {
		return force != "0" && force != "false"
	}
	return os.Getenv("TERM") != "dumb" && isTerminal(file)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func (c *console) event(event runner.Event) {
	switch e := event.(type) {
	case runner.Waiting:
		if !c.quiet {
			fmt.Fprintf(os.Stderr, "hyperfixer: waiting for another run (pid %d)\n", e.PID)
		}
	case runner.Fixed:
		if e.Result.Gate = "fix " + e.Result.Gate; !c.quiet {
			report.Printer{Out: os.Stderr, Color: wantsColor(os.Stderr)}.Gate(e.Result)
		}
	case runner.Started:
		c.live = true
	case runner.Finished:
		c.report.Gate(e.Result)
	case runner.Warning:
		warn(e.Err.Error())
	}
	if c.live {
		_ = c.stdout.Flush()
	}
}

func (c *console) verdict(v *report.Verdict) {
	if v.Problem != "" && len(v.Gates) == 0 {
		complain(v.Problem)
	} else {
		c.report.Summary(v)
	}
	if c.json {
		_, _ = c.stdout.Write(v.JSON())
	}
	_ = c.stdout.Flush()
}

func complain(message string) { fmt.Fprintln(os.Stderr, "hyperfixer:", plain.Text(message)) }

func warn(message string) { fmt.Fprintln(os.Stderr, "warning:", plain.Line(message)) }

func setupError(err error) int {
	complain(err.Error())
	return report.ExitSetup
}

// usageError still gives a caller that asked for JSON a verdict to read.
func usageError(args []string, err error) int {
	if len(args) > 0 && (args[0] == "run" || args[0] == "fix") && slices.Contains(args, "--json") {
		_, _ = os.Stdout.Write(report.Setup(err).JSON())
	}
	return setupError(fmt.Errorf("%w\nSee `hyperfixer --help`.", err)) //nolint:staticcheck // it is a sentence
}
