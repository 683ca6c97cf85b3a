package runner

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/memo"
	"github.com/hyperfixer/hyperfixer/runner/internal/environ"
	"github.com/hyperfixer/hyperfixer/runner/internal/observe"
)

// view is the project as it has stood since the last command ended.
type view struct {
	*hashing.Snapshot
	project *Project
	env     *environment // inherited by every gate
	survey  observe.Survey

	searchPaths memo.Table[string, string]
	keyedPaths  memo.Table[string, string]
	tools       memo.Table[toolQuery, tool]
	sources     memo.Table[*graph.Package, *hashing.Tree]
	states      memo.Table[hashing.Digest, *hashing.Digest] // of observed sets
	closures    memo.Table[*graph.Group, closure]
	pins        memo.Table[string, *hashing.Tree]
}

// views holds the current view. A command can write anywhere, so each one that
// ends starts a new view.
type views struct {
	ctx     context.Context
	project *Project
	scanner *hashing.Scanner
	env     *environment

	mu   sync.Mutex
	view *view
}

func newViews(ctx context.Context, p *Project, inherited []string) *views {
	v := &views{ctx: ctx, project: p}
	if p.resident != nil {
		v.ctx, v.scanner = p.resident.ctx, p.resident.scanner
	} else {
		v.scanner = p.scanner()
	}
	settings := &environ.Settings{Ignore: p.Config.IgnoreEnv, Places: []string{p.shown().Root, p.shown().top()}}
	if p.origin != nil {
		settings.Copy = p.top()
	}
	v.env = newEnvironment(v.scanner, environ.New(inherited, settings))
	return v
}

func (v *views) current() *view {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.view == nil {
		v.view = &view{Snapshot: v.scanner.Snapshot(v.ctx), project: v.project, env: v.env}
		v.view.survey.Snapshot = v.view.Snapshot
	}
	return v.view
}

// expire ends the current view.
func (v *views) expire() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.view = nil
}

func (v *views) save() error {
	if err := v.scanner.Save(); err != nil {
		return fmt.Errorf("cannot write the stat index: %w", err)
	}
	return nil
}

// dirOf returns the gate's working directory, absolute and without links.
func (v *view) dirOf(gate *graph.Gate) (string, error) {
	dir, err := v.Resolve(gate.Dir)
	if err != nil {
		return "", fmt.Errorf("the gate's dir %q cannot be used: %w", gate.Dir, err)
	}
	return dir, nil
}

// inputsOf leaves out what the gate itself is declared to write.
func (v *view) inputsOf(gate *graph.Gate, dir string) *hashing.Tree {
	return v.Match(dir, gate.Inputs, written(gate)...)
}

// filesOf is what {changed} may stand for, where the gate has "files".
func (v *view) filesOf(gate *graph.Gate, dir string) *hashing.Tree {
	return v.Match(dir, gate.Files, written(gate)...)
}

func written(gate *graph.Gate) []string {
	if gate.Report == "" {
		return gate.Outputs
	}
	return append(slices.Clip(gate.Outputs), hashing.Literal(gate.Report))
}

func (v *view) pinsOf(dir string) *hashing.Tree {
	return v.pins.Get(dir, func() *hashing.Tree { return v.Pins(dir) })
}
