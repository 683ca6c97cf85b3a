package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/report"
)

func setupError(err error) int {
	console.Complain(err.Error())
	return report.ExitSetup
}

func infrastructureError(err error) int {
	console.Complain(err.Error())
	return report.ExitInfrastructure
}

// usageError still gives a caller that asked for JSON a verdict to read.
func usageError(args []string, err error) int {
	if len(args) > 0 && (args[0] == "run" || args[0] == "fix") && slices.Contains(args, "--json") {
		_, _ = os.Stdout.Write(report.Setup(err).JSON())
	}
	return setupError(fmt.Errorf("%w\nSee `hyperfixer --help`.", err)) //nolint:staticcheck // it is a sentence
}
