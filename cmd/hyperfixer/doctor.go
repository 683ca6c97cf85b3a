package main

import (
	"fmt"
	"os"

	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/cmd/internal/doctor"
	"github.com/hyperfixer/hyperfixer/report"
)

type doctorCommand struct {
	JSON bool `name:"json" help:"Print the checks as JSON."`
	locationFlags
}

func (c *doctorCommand) execute() int {
	result, err := doctor.Examine(untilSignal(), c.location())
	if err != nil {
		console.Complain(err.Error())
		return report.ExitInfrastructure
	}
	if c.JSON {
		_ = console.PrintJSON(result.JSON())
	} else {
		fmt.Fprint(console.Stdout, result.Text(console.WantsColor(os.Stdout)))
	}
	return result.ExitCode
}
