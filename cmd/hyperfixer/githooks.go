package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/cmd/internal/hooks"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

type installHooksCommand struct {
	Uninstall bool   `help:"Remove hyperfixer's hooks, and no others."`
	Config    string `placeholder:"FILE" help:"The config (default: hyperfixer.config.json, here or above)."`
}

func (c *installHooksCommand) execute() int {
	done, err := c.apply(context.Background())
	for _, line := range done {
		fmt.Println(plain.Line(line))
	}
	if err != nil {
		return setupError(err)
	}
	if done == nil {
		fmt.Println("no hook of hyperfixer's is installed")
	}
	return report.ExitOK
}

func (c *installHooksCommand) apply(ctx context.Context) ([]string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	project, err := runner.Load(runner.Location{Config: c.Config})
	if err == nil {
		dir = project.Root
	} else if !c.Uninstall {
		return nil, err
	}
	folder, err := hooks.Find(ctx, paths.Resolved(dir))
	if err != nil {
		return nil, err
	}
	if c.Uninstall {
		return folder.Uninstall(project)
	}
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return folder.Install(ctx, project, binary)
}

type gitHookCommand struct {
	Name    string   `arg:"" enum:"pre-commit,pre-merge-commit,pre-push" help:"The hook."`
	Remote  []string `arg:"" optional:"" help:"git's own arguments, which are not used."`
	Project []string `placeholder:"FILE" sep:"none" help:"A config, from the top of the repository. May be repeated."`
	locationFlags
}

func (c *gitHookCommand) execute() int {
	if c.Name == hooks.PrePush && console.IsTerminal(os.Stdin) {
		return setupError(errors.New("pre-push reads git's lines from stdin; `hyperfixer run --rev COMMIT` verifies one commit"))
	}
	call := hooks.Call{Name: c.Name, Projects: c.Project, Location: c.location(), Stdin: os.Stdin, Stderr: console.Stderr}
	return call.Run(untilSignal())
}
