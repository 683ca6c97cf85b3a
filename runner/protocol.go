package runner

import (
	"errors"
	"time"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/report"
)

// A caller sends a watcher one request, and gets messages until a last one. Both
// are lines of JSON. The watcher answers in the caller's place only if it is
// sure to do as the caller would. Otherwise it stands aside until the caller
// hangs up, and the caller does the work itself.

const (
	// A watcher that has not spoken for these times is taken for dead.
	firstPatience = 500 * time.Millisecond
	laterPatience = 3 * time.Second
	beatEvery     = 500 * time.Millisecond
)

type request struct {
	Circumstances string
	// Location is absolute. Config and CacheDir are what the caller made of it.
	Location Location
	Config   hashing.Digest
	CacheDir string
	// Options is nil when the last verdict is asked for.
	Options *Options
	Env     [][]byte // JSON's strings would spoil what is not UTF-8
}

// message has at most one field set. An empty one only says that the watcher lives.
type message struct {
	Waiting  *Waiting       `json:",omitempty"`
	Planned  *plannedSteps  `json:",omitempty"`
	Started  *Started       `json:",omitempty"`
	Output   *Output        `json:",omitempty"`
	Fixed    *report.Result `json:",omitempty"`
	Finished *report.Result `json:",omitempty"`
	Warning  string         `json:",omitempty"`

	// One of these comes last.
	StoodAside bool            `json:",omitempty"`
	Standing   *Standing       `json:",omitempty"`
	Verdict    *report.Verdict `json:",omitempty"`
	// Unannounced goes with a verdict whose gates had no Finished message.
	Unannounced bool `json:",omitempty"`
}

// plannedSteps is a plan by columns, which is quicker to read than by rows.
type plannedSteps struct {
	Names    []string
	Costs    []float64
	Needs    [][]int
	Filtered []string
}

func messageOf(event Event) (m message) {
	switch e := event.(type) {
	case Waiting:
		m.Waiting = &e
	case Planned:
		m.Planned = &plannedSteps{Filtered: e.Plan.Filtered}
		for _, step := range e.Plan.Steps {
			m.Planned.Names, m.Planned.Costs = append(m.Planned.Names, step.Gate.Name), append(m.Planned.Costs, step.Cost)
			m.Planned.Needs = append(m.Planned.Needs, step.Needs)
		}
	case Started:
		m.Started = &e
	case Output:
		m.Output = &e
	case Fixed:
		m.Fixed = &e.Result
	case Finished:
		m.Finished = &e.Result
	case Warning:
		m.Warning = e.Err.Error()
	}
	return m
}

// event returns nil for a message that is none.
func (m *message) event(g *graph.Graph) Event {
	switch {
	case m.Waiting != nil:
		return *m.Waiting
	case m.Planned != nil:
		return Planned{m.Planned.plan(g)}
	case m.Started != nil:
		return *m.Started
	case m.Output != nil:
		return *m.Output
	case m.Fixed != nil:
		return Fixed{*m.Fixed}
	case m.Finished != nil:
		return Finished{*m.Finished}
	case m.Warning != "":
		return Warning{errors.New(m.Warning)}
	}
	return nil
}

func (s *plannedSteps) plan(g *graph.Graph) *graph.Plan {
	gates := make(map[string]*graph.Gate, len(s.Names))
	for _, gate := range g.Gates() {
		gates[gate.Name] = gate
	}
	plan := &graph.Plan{Filtered: s.Filtered}
	for i, name := range s.Names {
		if gates[name] == nil { // staged content has a config of its own
			gates[name] = &graph.Gate{Name: name, Cost: s.Costs[i]}
		}
		plan.Steps = append(plan.Steps, graph.Step{Gate: gates[name], Cost: s.Costs[i], Needs: s.Needs[i]})
	}
	return plan
}
