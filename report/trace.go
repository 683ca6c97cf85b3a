package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// Trace records a run in Chrome's trace event format. Commands are spans in a
// lane for each job; gates that ran none are instants in a lane of their own.
type Trace struct {
	origin time.Time
	lanes  []runningGate // the name is empty in a free one
	events []traceEvent
}

type traceEvent struct {
	Name     string    `json:"name"`
	Phase    string    `json:"ph"`
	Time     int64     `json:"ts"` // microseconds, as is Duration
	Duration *int64    `json:"dur,omitempty"`
	Process  int       `json:"pid"`
	Lane     int       `json:"tid"`
	Args     traceArgs `json:"args"`
}

type traceArgs struct {
	Name   string `json:"name,omitempty"`
	Status Status `json:"status,omitempty"`
	Reason Reason `json:"reason,omitempty"`
	Why    string `json:"why,omitempty"`
}

// NewTrace returns a trace whose clock starts at origin.
func NewTrace(origin time.Time) *Trace {
	t := &Trace{origin: origin}
	t.label("process_name", 0, "hyperfixer")
	t.label("thread_name", 0, "cached or skipped")
	return t
}

func (t *Trace) label(kind string, lane int, name string) {
	t.events = append(t.events, traceEvent{Name: kind, Phase: "M", Process: 1, Lane: lane, Args: traceArgs{Name: name}})
}

func (t *Trace) laneOf(gate string) int {
	return slices.IndexFunc(t.lanes, func(g runningGate) bool { return g.name == gate })
}

// Start gives a gate's command the first free lane.
func (t *Trace) Start(gate string, now time.Time) {
	if free := t.laneOf(""); free >= 0 {
		t.lanes[free] = runningGate{gate, now}
		return
	}
	t.lanes = append(t.lanes, runningGate{gate, now})
	t.label("thread_name", len(t.lanes), fmt.Sprint("job ", len(t.lanes)))
}

// Finish records a gate's result.
func (t *Trace) Finish(r Result, now time.Time) {
	event := traceEvent{
		Name: r.Gate, Phase: "i", Time: now.Sub(t.origin).Microseconds(), Process: 1,
		Args: traceArgs{Status: r.Reason.Status(), Reason: r.Reason, Why: r.Why},
	}
	if lane := t.laneOf(r.Gate); lane >= 0 {
		start := t.lanes[lane].since.Sub(t.origin).Microseconds()
		event.Phase, event.Lane, event.Time, event.Duration = "X", lane+1, start, new(event.Time-start)
		t.lanes[lane] = runningGate{}
	}
	t.events = append(t.events, event)
}

// JSON returns the trace file.
func (t *Trace) JSON() []byte {
	text, _ := json.Marshal(map[string][]traceEvent{"traceEvents": t.events}) // strings and integers always marshal
	return append(text, '\n')
}
