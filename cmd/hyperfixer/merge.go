package main

import (
	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/report"
)

type mergeCommand struct {
	Files []string `arg:"" name:"file" help:"The verdicts to join."`
	JSON  bool     `name:"json" help:"Print the verdict as JSON, and nothing else."`
	Quiet bool     `short:"q" help:"Print no report."`
	reportFlags
}

func (c *mergeCommand) execute() int {
	verdict := report.Merge(c.Files)
	out := console.New(console.Options{JSON: c.JSON, Quiet: c.Quiet})
	out.Replay(verdict.Gates)
	return c.conclude(out, verdict)
}
