package main

import (
	"os"
	"time"

	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

// traceTo has the run of options traced. Call save once it has ended.
func traceTo(path string, options *runner.Options) (save func()) {
	trace, next := report.NewTrace(time.Now()), options.OnEvent
	options.OnEvent = func(event runner.Event) {
		switch e := event.(type) {
		case runner.Started:
			trace.Start(e.Gate, time.Now())
		case runner.Finished:
			trace.Finish(e.Result, time.Now())
		}
		next(event)
	}
	return func() {
		if err := os.WriteFile(path, trace.JSON(), 0o666); err != nil {
			console.Warn("cannot write the trace: " + err.Error())
		}
	}
}
