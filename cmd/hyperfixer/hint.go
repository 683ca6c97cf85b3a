package main

import (
	"context"
	"fmt"
	"os"

	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

type hintCommand struct {
	All     bool `help:"List every finding, one a line."`
	Context bool `help:"Add the source lines around the first finding."`
	JSON    bool `name:"json" help:"Print the same as JSON."`
	locationFlags
}

func (c *hintCommand) execute() int {
	project, err := runner.Load(c.location())
	var last runner.Standing
	if err == nil {
		last, err = project.Last(context.Background())
	}
	if err != nil {
		if c.JSON {
			_, _ = os.Stdout.Write(report.Setup(err).Brief(c.All).JSON())
		}
		return setupError(err)
	}
	switch {
	case last.Stale:
		console.Warn(last.Verdict.Staleness().Error())
	case last.Aged:
		console.Warn("verdict may be stale: it is over 10 minutes old, and covers a gate that is never cached")
	}
	briefing := last.Brief(c.All)
	if c.Context && !last.Verdict.PrivateCopy { // the working tree's lines may be others
		briefing.AddContext(project.Root)
	}
	if c.JSON {
		_, _ = os.Stdout.Write(briefing.JSON())
	} else if !last.Stale || !last.Verdict.OK {
		fmt.Fprint(console.Stdout, briefing.Text())
	}
	return briefing.ExitCode
}
