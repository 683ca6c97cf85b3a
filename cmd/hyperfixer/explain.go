package main

import (
	"context"
	"os"

	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

type explainCommand struct {
	Gate string `arg:"" optional:"" help:"Show every difference for this gate, and what it depends on."`
	JSON bool   `name:"json" help:"Print the same as JSON."`
	selectionFlags
	changeFlags
	locationFlags
}

func (c *explainCommand) execute() int {
	project, err := runner.Load(c.location())
	if err != nil {
		return setupError(err)
	}
	options := runner.Options{Only: c.only(), MaxCost: c.MaxCost, Changed: c.Changed, Since: c.Since}
	if c.Gate != "" {
		options.Only = append(options.Only, c.Gate)
	}
	forecasts, err := project.Explain(context.Background(), options)
	if err != nil {
		return setupError(err)
	}
	if c.JSON {
		_, _ = os.Stdout.Write(report.ForecastJSON(forecasts))
	} else {
		report.Printer{Out: console.Stdout, Color: console.WantsColor(os.Stdout)}.Forecasts(forecasts, c.Gate != "")
	}
	return report.ExitOK
}
