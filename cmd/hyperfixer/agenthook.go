package main

import (
	"fmt"
	"os"
	"time"

	"github.com/hyperfixer/hyperfixer/cmd/internal/agents"
)

type claudeHookCommand struct {
	Deadline time.Duration `placeholder:"TIME" help:"Block if there is no verdict by then (default: 15 s before the agent's default timeout)."`
	MaxCost  *float64      `placeholder:"N" help:"Except for a push, take only gates that cost N or less."`
	locationFlags
}

func (c *claudeHookCommand) execute() int { return c.answer("claude") }

func (c *claudeHookCommand) answer(name string) int {
	agent, _ := agents.Named(name) // kong has checked it
	hook := agents.Hook{Agent: agent, Location: c.location(), MaxCost: c.MaxCost, Deadline: c.Deadline, Context: untilSignal}
	reply := hook.Answer(os.Stdin)
	if reply != (agents.Reply{}) {
		fmt.Fprint(os.Stdout, reply.Stdout)
		fmt.Fprint(os.Stderr, reply.Stderr)
	}
	return reply.ExitCode
}

type agentHookCommand struct {
	Agent string `arg:"" enum:"claude,cursor,codex,gemini" help:"One of claude, cursor, codex and gemini."`
	claudeHookCommand
}

func (c *agentHookCommand) execute() int { return c.answer(c.Agent) }
