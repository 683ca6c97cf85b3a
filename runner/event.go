package runner

import (
	"io"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/report"
)

// Event is something that happened during a run: one of the types below.
// Events arrive one at a time, though not all from one goroutine.
type Event interface{ event() }

// Waiting says that the run waits for another to end.
type Waiting struct{ PID int }

// Fixed says that a gate's fixCommand has ended.
type Fixed struct{ Result report.Result }

// Planned gives the gates of the run, before any is looked at.
type Planned struct{ Plan *graph.Plan }

// Output is a piece of what a command prints, with secrets masked. It is sent
// only if Options.Stream is set, and Data must not be kept.
type Output struct {
	Gate   string
	Stderr bool
	Data   []byte
}

// Started says that a gate's command is about to run.
type Started struct{ Gate string }

// Finished gives a gate's result, whether it ran, was cached or was skipped.
type Finished struct{ Result report.Result }

// Verified gives the verdict of a run that Watch started.
type Verified struct{ Verdict *report.Verdict }

// Warning reports trouble that does not change the verdict, such as a cache
// that cannot be written.
type Warning struct{ Err error }

func (Waiting) event()  {}
func (Planned) event()  {}
func (Output) event()   {}
func (Fixed) event()    {}
func (Started) event()  {}
func (Finished) event() {}
func (Verified) event() {}
func (Warning) event()  {}

func (r *run) emit(event Event) {
	r.emitting.Lock()
	defer r.emitting.Unlock()
	if warning, ok := event.(Warning); ok {
		if r.warned[warning.Err.Error()] {
			return
		}
		r.warned[warning.Err.Error()] = true
	}
	if r.OnEvent != nil {
		r.OnEvent(event)
	}
}

// warn reports err, if it is not nil, once.
func (r *run) warn(err error) {
	if err != nil {
		r.emit(Warning{err})
	}
}

// echo returns w, with what it is given also sent as Output events if they are wanted.
func (r *run) echo(w io.Writer, event Output) io.Writer {
	if !r.Stream {
		return w
	}
	return io.MultiWriter(w, echo{r, event})
}

type echo struct {
	run   *run
	event Output
}

func (e echo) Write(data []byte) (int, error) {
	e.event.Data = data
	e.run.emit(e.event)
	return len(data), nil
}
