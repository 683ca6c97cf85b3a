package main

import (
	"context"
	"errors"

	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/cmd/internal/watch"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

type watchCommand struct {
	selectionFlags
	changeFlags
	JSON       bool `name:"json" help:"Print one JSON event a line."`
	Quiet      bool `short:"q" help:"Print no report."`
	Verbose    bool `short:"v" help:"Print the gates' output as it comes, and a line for every gate."`
	NoFailFast bool `help:"Run costlier gates after a failure too."`
	Jobs       int  `short:"j" placeholder:"N" help:"Run at most N commands at once (default: the CPU count, at least 4)."`
	locationFlags
}

func (c *watchCommand) execute() int {
	project, err := runner.Load(c.location())
	if c.Jobs < 0 {
		err = errors.New("--jobs must be at least 1")
	}
	if err != nil {
		return setupError(err)
	}
	screen := &watch.Screen{Options: console.Options{Quiet: c.Quiet, Verbose: c.Verbose}}
	defer screen.Close()
	options := runner.Options{
		Only: c.only(), MaxCost: c.MaxCost, Changed: c.Changed, Since: c.Since,
		NoFailFast: c.NoFailFast, Jobs: c.Jobs, Stream: c.Verbose, OnEvent: screen.Event,
	}
	ctx, stop := context.WithCancel(untilSignal())
	defer stop()
	if c.JSON {
		options.OnEvent = func(event runner.Event) {
			if watch.JSON(event) != nil { // the reader has gone
				stop()
			}
		}
	}
	if err := project.Watch(ctx, options); err != nil {
		return setupError(err)
	}
	return report.ExitOK
}
