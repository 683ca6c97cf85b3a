package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/hyperfixer/hyperfixer/cmd/internal/agents"
	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/internal/atomicfile"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/report"
)

type installClaudeCommand struct {
	Stop      bool          `help:"Also send the agent back to work if it ends its turn on a red tree."`
	Uninstall bool          `help:"Remove what this command adds, and nothing else."`
	Timeout   time.Duration `placeholder:"TIME" help:"How long the agent waits for the hook (default: 10m, or what is installed)."`
	MaxCost   *float64      `placeholder:"N" help:"Except for a push, take only gates that cost N or less."`
	Config    string        `placeholder:"FILE" help:"The config, for an agent that is started in the current directory."`
}

// Validate is called by kong.
func (c *installClaudeCommand) Validate() error {
	if c.Timeout != 0 && c.Timeout < agents.MinTimeout {
		return fmt.Errorf("--timeout must be at least %v", agents.MinTimeout)
	}
	return (&selectionFlags{MaxCost: c.MaxCost}).Validate()
}

func (c *installClaudeCommand) execute() int { return c.install("claude") }

type installAgentCommand struct {
	Agent string `arg:"" enum:"claude,cursor,codex,gemini,instructions" help:"One of claude, cursor, codex and gemini; or instructions, for AGENTS.md."`
	installClaudeCommand
}

func (c *installAgentCommand) execute() int { return c.install(c.Agent) }

func (c *installClaudeCommand) install(name string) int {
	dir, configured, err := c.projectDir()
	if err != nil {
		return setupError(err)
	}
	agent, hasHooks := agents.Named(name)
	switch instructions := filepath.Join(dir, agents.InstructionsFile); {
	case !hasHooks && (c.Stop || c.Timeout != 0 || c.MaxCost != nil):
		return setupError(errors.New("--stop, --timeout and --max-cost are for an agent's hooks, not for instructions"))
	case !hasHooks && c.Uninstall:
		return editFile(instructions, agents.RemoveInstructions, "instructions removed", "has no instructions of hyperfixer's")
	case !hasHooks:
		return editFile(instructions, agents.AddInstructions, "instructions written", "is up to date")
	case c.Uninstall:
		return editFile(agent.Settings(dir), agent.Uninstall, "hooks removed", "has no hook of hyperfixer's")
	}
	setup := agents.Setup{Stop: c.Stop, Timeout: c.Timeout, Flags: c.hookFlags(dir)}
	install := func(settings []byte) ([]byte, error) { return agent.Install(settings, setup) }
	if exitCode := editFile(agent.Settings(dir), install, "hook installed", "is up to date"); exitCode != report.ExitOK {
		return exitCode
	}
	if agent.Trust != "" {
		fmt.Println(agent.Trust)
	}
	if !configured {
		console.Warn("the hook verifies nothing until there is a config: run `hyperfixer init`")
	}
	if !agents.FindsBinary(dir) {
		console.Warn("the hook blocks every commit and push until hyperfixer is on PATH or in node_modules")
	}
	return report.ExitOK
}

// projectDir returns where the agent is expected to start.
func (c *installClaudeCommand) projectDir() (dir string, configured bool, err error) {
	if dir, err = os.Getwd(); err != nil {
		return "", false, err
	}
	if c.Config != "" {
		_, err = os.Stat(c.Config)
		return dir, true, err
	}
	path, err := config.Find(dir)
	if !errors.Is(err, config.ErrNotFound) {
		return filepath.Dir(path), true, err
	}
	return dir, false, nil
}

func (c *installClaudeCommand) hookFlags(dir string) (flags []agents.Flag) {
	if c.Config != "" {
		path := c.Config
		if relative, err := filepath.Rel(dir, paths.From(dir, path)); err == nil {
			path = relative
		}
		flags = append(flags, agents.Flag{Name: "--config", Value: filepath.ToSlash(path)})
	}
	if c.MaxCost != nil {
		flags = append(flags, agents.Flag{Name: "--max-cost", Value: strconv.FormatFloat(*c.MaxCost, 'f', -1, 64)})
	}
	return flags
}

// editFile rewrites a file of the user's, unless the edit fails or changes nothing.
func editFile(path string, edit func([]byte) ([]byte, error), changed, unchanged string) int {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return setupError(err)
	}
	edited, err := edit(old)
	if err != nil {
		return setupError(fmt.Errorf("%s was left as it is: %w", path, err))
	}
	if bytes.Equal(edited, old) {
		fmt.Println(plain.Line(path), unchanged)
		return report.ExitOK
	}
	if err := atomicfile.Save(path, edited, 0o666); err != nil {
		return setupError(fmt.Errorf("cannot write %s: %w", path, err))
	}
	fmt.Println(plain.Line(path)+":", changed)
	return report.ExitOK
}
