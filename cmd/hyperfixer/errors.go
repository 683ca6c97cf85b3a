package main

import (
	"fmt"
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

// usageError still gives a caller that asked for JSON or for report files a red verdict to read.
func usageError(args []string, err error) int {
	if len(args) > 0 && (args[0] == "run" || args[0] == "fix" || args[0] == "merge") {
		verdict := report.Setup(err)
		_ = reportFlagsIn(args).writeReports(verdict) // the exit code is red as it is
		if slices.Contains(args, "--json") {
			_ = console.PrintJSON(verdict.JSON())
		}
	}
	return setupError(fmt.Errorf("%w\nSee `hyperfixer --help`.", err)) //nolint:staticcheck // it is a sentence
}
