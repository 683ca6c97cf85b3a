package agents

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/hyperfixer/hyperfixer/cmd/internal/agents/shell"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

const (
	// exitBlock is the one code that stops a tool call in every agent.
	exitBlock = 2
	// windDown is how long a run may take to end after the deadline: gates are killed after 5 s.
	windDown = 8 * time.Second
	// maxPayload is far above what a model can write in one call.
	maxPayload = 16 << 20
)

// Hook answers one call from an agent.
type Hook struct {
	Agent Agent
	// Location holds the flags. Its paths are relative to where the hook was installed.
	Location runner.Location
	// MaxCost holds costlier gates back, except from a push.
	MaxCost *float64
	// Deadline is when to give up and block; by default, just before the agent's own default timeout.
	Deadline time.Duration
	// Context is called only if there is something to verify.
	Context func() context.Context
}

// Reply is what the hook's process prints and exits with.
type Reply struct {
	Stdout, Stderr string
	ExitCode       int
}

func block(message string) Reply { return Reply{Stderr: message + "\n", ExitCode: exitBlock} }

// Answer reads a payload and verifies what it calls for.
func (h Hook) Answer(stdin io.Reader) Reply {
	return blockOnPanic(func() Reply {
		data, err := io.ReadAll(io.LimitReader(stdin, maxPayload+1))
		if err != nil {
			return Reply{} // no payload
		} else if len(data) > maxPayload {
			return block(fmt.Sprintf("hyperfixer: cannot verify: the hook's input is over the limit of %d MB", maxPayload>>20))
		}
		here, _ := os.Getwd() // the payload's cwd is absolute
		p := readPayload(data, here)
		if p.stopping {
			return h.endTurn(p, here)
		}
		operations := shell.Find(p.command, p.dir)
		if operations == nil {
			return Reply{}
		}
		if failed := h.inTime(func(ctx context.Context) *failure { return h.verify(ctx, operations, here, p.dir) }); failed != nil {
			return block(failed.message("blocked this command"))
		}
		return Reply{}
	})
}

func blockOnPanic(answer func() Reply) (reply Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = block(internalFailure(fmt.Errorf("%v", cause)).message("blocked this command"))
		}
	}()
	return answer()
}

// inTime returns by the deadline and the wind-down, whatever work does.
func (h Hook) inTime(work func(context.Context) *failure) *failure {
	deadline := h.Deadline
	if deadline <= 0 {
		deadline = h.Agent.ownTimeout - deadlineMargin
	}
	ctx, cancel := context.WithTimeout(h.Context(), deadline)
	defer cancel()
	done := make(chan *failure, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- internalFailure(fmt.Errorf("%v", cause))
			}
		}()
		done <- work(ctx)
	}()
	select {
	case failed := <-done:
		if failed == nil || !errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return failed
		}
	case <-time.After(deadline + windDown):
	}
	return &failure{kind: report.ExitInfrastructure, hint: fmt.Sprintf("no verdict within the hook's deadline of %v; "+
		"run `hyperfixer run --wait` so that the passes are cached, or install the hook with a longer --timeout", deadline)}
}

// sendBack keeps the agent from ending its turn.
func (a Agent) sendBack(message string) Reply {
	if !a.followsUp {
		return block(message)
	}
	text, _ := json.Marshal(map[string]string{"followup_message": message}) // strings always encode
	return Reply{Stdout: string(text) + "\n"}
}
