package main

import (
	"fmt"
	"os"

	"github.com/hyperfixer/hyperfixer/cmd/internal/completion"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
	// The scripts call back with these.
	Line *string `hidden:""`
	Word string  `hidden:""`
}

func (c *completionCommand) execute() int {
	shell := completion.Shell(c.Shell)
	if c.Line == nil {
		fmt.Print(shell.Script())
	} else {
		completer := completion.Completer{Root: newParser(commands()).Model.Node, Gates: gateNames}
		_, _ = os.Stdout.Write(completer.Reply(shell, *c.Line, c.Word))
	}
	return report.ExitOK
}

// gateNames lists gates and families. A Tab is no time for a config's errors.
func gateNames(configFile string) (names []string) {
	project, err := runner.Load(runner.Location{Config: configFile})
	if err != nil {
		return nil
	}
	for _, gate := range project.Config.Graph.Gates() {
		if names = append(names, gate.Name); gate.Family != "" {
			names = append(names, gate.Family)
		}
	}
	return names
}
