// Package console shows a run: the report or the JSON on stdout, all else on stderr.
package console

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

const (
	// patience keeps a short run from flashing a status line.
	patience  = 400 * time.Millisecond
	frameTime = 100 * time.Millisecond
)

// Options says what to show.
type Options struct {
	// JSON prints the verdict in place of the report.
	JSON bool
	// Quiet prints no report.
	Quiet bool
	// Verbose folds nothing, and prints Output events. Set runner.Options.Stream with it.
	Verbose bool
}

// Console shows one run. Give it the run's events, then its verdict.
type Console struct {
	options Options
	printer report.Printer

	mu       sync.Mutex
	screen   screen
	folder   *report.Folder // nil where each gate gets a line
	echoes   map[stream]*report.Echo
	progress report.Progress
	started  bool        // a command has; until then there is nothing to wait for, and text is held
	frames   *time.Timer // nil unless progress is to be shown
	lasting  bool        // the run has outlasted patience
}

type stream struct {
	gate   string
	stderr bool
}

// New returns a console on this process's stdout and stderr.
func New(options Options) *Console {
	c := &Console{options: options, echoes: map[stream]*report.Echo{}}
	c.printer = report.Printer{Out: &c.screen.text, Color: WantsColor(os.Stdout)}
	if !c.reports() {
		c.printer.Out = io.Discard
	}
	return c
}

func (c *Console) reports() bool { return !c.options.JSON && !c.options.Quiet }

// Event shows an event of the run.
func (c *Console) Event(event runner.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch e := event.(type) {
	case runner.Waiting:
		if !c.options.Quiet {
			fmt.Fprintf(Stderr, "hyperfixer: waiting for another run (pid %d)\n", e.PID)
		}
	case runner.Planned:
		c.progress.Total = len(e.Plan.Steps)
		if c.reports() && !c.options.Verbose {
			c.folder = report.NewFolder(c.printer, e.Plan)
		}
	case runner.Fixed:
		c.endEchoes(e.Result.Gate)
		c.screen.show("")
		if e.Result.Gate = "fix " + e.Result.Gate; !c.options.Quiet {
			stderrPrinter().Gate(e.Result)
		}
	case runner.Started:
		c.start(e.Gate)
	case runner.Output:
		c.echo(stream{e.Gate, e.Stderr}).Add(e.Data)
	case runner.Finished:
		c.finish(e.Result)
	case runner.Warning:
		c.screen.show("")
		Warn(e.Err.Error())
	}
	if (c.started || len(c.echoes) > 0) && c.screen.text.Len() > 0 {
		c.draw()
	}
}

// Replay shows results from elsewhere, in place of events.
func (c *Console) Replay(results []report.Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.printer.FoldAll(results)
}

// Verdict ends the report. Nothing is written after it.
func (c *Console) Verdict(v *report.Verdict) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopFrames()
	if c.folder != nil {
		c.folder.Flush()
	}
	if v.Problem != "" && len(v.Gates) == 0 {
		c.screen.show("")
		Complain(v.Problem)
	} else {
		c.printer.Summary(v)
	}
	c.screen.show("")
	if c.options.JSON {
		_ = PrintJSON(v.JSON())
	}
	if OnGitHub() {
		c.tellGitHub(v)
	}
}

// Abandon ends the report of a run that will have no verdict.
func (c *Console) Abandon() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopFrames()
	c.screen.show("")
}

func (c *Console) stopFrames() {
	if c.frames != nil {
		c.frames.Stop()
		c.frames = nil
	}
}

func (c *Console) start(gate string) {
	if !c.started && c.reports() && takesEscapes(os.Stdout) {
		c.frames = time.AfterFunc(patience, c.tick)
	}
	c.started = true
	c.progress.Start(gate, time.Now())
}

func (c *Console) finish(r report.Result) {
	c.endEchoes(r.Gate)
	c.progress.Finish(r.Gate)
	if c.folder != nil {
		c.folder.Gate(r)
	} else if c.reports() {
		c.printer.Gate(r)
	}
}

func (c *Console) tick() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.frames != nil {
		c.lasting = true
		c.draw()
		c.frames.Reset(frameTime)
	}
}

func (c *Console) draw() {
	var status string
	if c.lasting && !inBackground(os.Stdout) {
		status = c.progress.Line(time.Now(), statusWidth())
	}
	c.screen.show(status)
}

func (c *Console) echo(from stream) *report.Echo {
	if c.echoes[from] == nil {
		printer := report.Printer{Out: &c.screen.text, Color: c.printer.Color}
		if c.options.JSON {
			printer = stderrPrinter()
		}
		c.echoes[from] = printer.Echo(from.gate)
	}
	return c.echoes[from]
}

func (c *Console) endEchoes(gate string) {
	for _, from := range [...]stream{{gate, false}, {gate, true}} {
		if echo := c.echoes[from]; echo != nil {
			echo.Flush()
			delete(c.echoes, from)
		}
	}
}

func stderrPrinter() report.Printer {
	return report.Printer{Out: Stderr, Color: WantsColor(os.Stderr)}
}
