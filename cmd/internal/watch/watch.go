// Package watch shows a watcher's runs, for people or as JSON.
package watch

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

// Screen shows each run as `run` would. A terminal has only the latest.
type Screen struct {
	Options console.Options
	current *console.Console
}

// Event shows an event of the watcher.
func (s *Screen) Event(event runner.Event) {
	verified, ended := event.(runner.Verified)
	if _, begins := event.(runner.Planned); begins || ended && s.current == nil {
		s.begin()
	}
	switch warning, warns := event.(runner.Warning); {
	case ended:
		s.current.Verdict(verified.Verdict)
		s.current = nil
	case s.current != nil:
		s.current.Event(event)
	case warns:
		console.Warn(warning.Err.Error())
	}
}

// Close takes a run in progress off the screen.
func (s *Screen) Close() {
	if s.current != nil {
		s.current.Abandon()
	}
}

func (s *Screen) begin() {
	s.Close()
	s.current = console.New(s.Options)
	if s.Options.Quiet {
		return
	}
	if console.IsTerminal(os.Stdout) && os.Getenv("TERM") != "dumb" && !s.Options.Verbose {
		fmt.Print("\x1b[H\x1b[2J")
	}
	fmt.Printf("%s watching; Ctrl-C stops\n", time.Now().Format(time.TimeOnly))
}

// line is one event as JSON.
type line struct {
	Event   string          `json:"event"`
	Gates   []string        `json:"gates,omitempty"`
	Gate    string          `json:"gate,omitempty"`
	Result  *report.Result  `json:"result,omitempty"`
	Verdict *report.Verdict `json:"verdict,omitempty"`
	Message string          `json:"message,omitempty"`
}

// JSON prints an event of the watcher as one line.
func JSON(event runner.Event) error {
	var l line
	switch e := event.(type) {
	case runner.Planned:
		l.Event = "planned"
		for _, step := range e.Plan.Steps {
			l.Gates = append(l.Gates, step.Gate.Name)
		}
	case runner.Started:
		l = line{Event: "started", Gate: e.Gate}
	case runner.Finished:
		l = line{Event: "finished", Gate: e.Result.Gate, Result: new(e.Result.Completed())}
	case runner.Verified:
		l = line{Event: "verdict", Verdict: e.Verdict}
	case runner.Warning:
		l = line{Event: "warning", Message: e.Err.Error()}
	default:
		return nil
	}
	return json.NewEncoder(os.Stdout).Encode(l)
}
