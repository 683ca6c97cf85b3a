package main

import (
	"context"
	"fmt"

	"github.com/hyperfixer/hyperfixer/runner"
)

type hintCommand struct{ locationFlags }

func (c *hintCommand) execute() int {
	project, err := runner.Load(c.location())
	if err != nil {
		return setupError(err)
	}
	last, err := project.Last(context.Background())
	if err != nil {
		return setupError(err)
	}
	switch {
	case last.Stale:
		warn("inputs changed since this verdict; run `hyperfixer run` again")
	case last.Aged:
		warn("verdict may be stale: it is over 10 minutes old, and covers a gate that is never cached")
	}
	if !last.Stale || !last.Verdict.OK {
		fmt.Println(last.Verdict.Advice())
	}
	return last.ExitCode()
}
