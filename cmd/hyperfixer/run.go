package main

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

// locationFlags say where the project and its state are.
type locationFlags struct {
	Config   string `placeholder:"FILE" help:"The config (default: hyperfixer.config.json, here or above)."`
	OutDir   string `placeholder:"DIR" help:"Where the verdict and logs go (default: .hyperfixer)."`
	CacheDir string `placeholder:"DIR" env:"HYPERFIXER_CACHE_DIR" help:"Where the cache is (default: cache in the out dir)."`
}

func (f locationFlags) location() runner.Location {
	return runner.Location{Config: f.Config, OutDir: f.OutDir, CacheDir: f.CacheDir}
}

// selectionFlags choose gates.
type selectionFlags struct {
	Only    []string `placeholder:"GATE" sep:"none" help:"Take only these gates, separated by commas, and what they depend on."`
	MaxCost *float64 `placeholder:"N" help:"Take only gates that cost N or less, and what they depend on."`
}

// Validate is called by kong.
func (c *selectionFlags) Validate() error {
	switch {
	case c.MaxCost != nil && math.IsNaN(*c.MaxCost):
		return errors.New("--max-cost must be a number")
	case c.Only != nil && c.only() == nil:
		return errors.New("--only needs the name of a gate")
	}
	return nil
}

func (c *selectionFlags) only() (names []string) {
	for name := range strings.SplitSeq(strings.Join(c.Only, ","), ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// changeFlags narrow a run to what git reports.
type changeFlags struct {
	Changed bool   `help:"Let {changed} stand only for the files that git reports as changed."`
	Since   string `placeholder:"REF" help:"Take only the gates that changes since the merge base with REF can affect."`
}

type runCommand struct {
	selectionFlags
	changeFlags
	Shard       *string `placeholder:"I/N" help:"Take share I of N, from 1, of the gates. merge joins the verdicts."`
	Staged      bool    `xor:"content" help:"Verify what the next commit would hold, not the working tree."`
	Rev         *string `xor:"content" placeholder:"COMMIT" help:"Verify this commit, not the working tree."`
	JSON        bool    `name:"json" help:"Print the verdict as JSON, and nothing else."`
	Quiet       bool    `short:"q" help:"Print no report."`
	Verbose     bool    `short:"v" help:"Print the gates' output as it comes, and a line for every gate."`
	Trace       string  `placeholder:"FILE" help:"Write a Chrome trace of the run."`
	NoCache     bool    `xor:"cache" help:"Read nothing from the cache, and store no pass."`
	VerifyCache bool    `xor:"cache" help:"Run cached gates too, and report and evict the passes that no longer hold."`
	RemoteWrite bool    `help:"Upload new passes to the remote cache."`
	NoFailFast  bool    `help:"Run costlier gates after a failure too."`
	Jobs        *int    `short:"j" placeholder:"N" help:"Run at most N commands at once (default: the CPU count, at least 4)."`
	Wait        bool    `help:"Wait for a run in progress."`
	reportFlags
	locationFlags
}

// Validate is called by kong.
func (c *runCommand) Validate() error {
	if c.Jobs != nil && *c.Jobs < 1 {
		return errors.New("--jobs must be at least 1")
	}
	if c.Rev != nil && *c.Rev == "" {
		return errors.New("--rev needs a commit")
	}
	if _, err := c.shard(); err != nil {
		return fmt.Errorf("--shard: %w", err)
	}
	return c.selectionFlags.Validate()
}

func (c *runCommand) shard() (graph.Shard, error) {
	if c.Shard == nil {
		return graph.Shard{}, nil
	}
	return graph.ParseShard(*c.Shard)
}

func (c *runCommand) execute() int { return c.verify(false) }

func (c *runCommand) verify(fix bool) int {
	out := console.New(console.Options{JSON: c.JSON, Quiet: c.Quiet, Verbose: c.Verbose})
	options := runner.Options{
		Only: c.only(), MaxCost: c.MaxCost, Fix: fix, Changed: c.Changed, Since: c.Since, Staged: c.Staged,
		NoCache: c.NoCache, VerifyCache: c.VerifyCache, RemoteWrite: c.RemoteWrite,
		NoFailFast: c.NoFailFast, Wait: c.Wait, Stream: c.Verbose, OnEvent: out.Event,
	}
	if c.Rev != nil {
		options.Rev = *c.Rev
	}
	if c.Jobs != nil {
		options.Jobs = *c.Jobs
	}
	if c.Trace != "" {
		defer traceTo(c.Trace, &options)()
	}
	options.Shard, _ = c.shard() // Validate has checked it
	c.discardReports()
	var verdict *report.Verdict
	if project, err := runner.LoadFor(c.location(), options); err != nil {
		verdict = runner.Reject(c.location(), err)
	} else {
		if project.Detected != nil && !c.Quiet {
			announce(project)
		}
		verdict = project.Run(untilSignal(), options)
	}
	return c.conclude(out, verdict)
}

type fixCommand struct{ runCommand }

// Validate is called by kong.
func (c *fixCommand) Validate() error {
	if c.Shard != nil {
		return errors.New("fix would leave each shard a different tree, so it takes no --shard")
	}
	return c.runCommand.Validate()
}

func (c *fixCommand) execute() int { return c.verify(true) }
