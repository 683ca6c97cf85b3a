package main

import (
	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

type graphCommand struct {
	Format string `enum:"text,mermaid,dot,json" default:"text" help:"One of ${enum}."`
	selectionFlags
	locationFlags
}

func (c *graphCommand) execute() int {
	project, err := runner.Load(c.location())
	if err != nil {
		return setupError(err)
	}
	plan, err := project.Config.Graph.Plan(graph.Filter{Only: c.only(), MaxCost: c.MaxCost})
	if err != nil {
		return setupError(err)
	}
	render := map[string]func(report.Drawing) []byte{
		"text": report.Drawing.Text, "mermaid": report.Drawing.Mermaid, "dot": report.Drawing.DOT, "json": report.Drawing.JSON,
	}[c.Format]
	drawing := render(report.Draw(plan))
	if c.Format == "json" {
		drawing = report.DefuseJSON(drawing)
	}
	if _, err := console.Stdout.Write(drawing); err != nil {
		return infrastructureError(err)
	}
	return report.ExitOK
}
