// Package parsers turns the output of a tool into findings while the tool runs.
// Time is linear in the output and memory is bounded, whatever is printed.
package parsers

import (
	"io"
	"slices"
	"sync"
)

// rawParser is the name that turns every reader off.
const rawParser = "raw"

// Names lists the parsers that a gate may name.
func Names() []string {
	sharedNames.once.Do(func() { sharedNames.list = listNames() })
	return slices.Clone(sharedNames.list)
}

// sharedNames spares a config of many gates a registry for each.
var sharedNames struct {
	once sync.Once
	list []string
}

func listNames() []string {
	var names []string
	for _, t := range registry() {
		if t.name != "" {
			names = append(append(names, t.name), t.aliases...)
		}
	}
	return append(names, rawParser)
}

// Options describes the gate whose output is read.
type Options struct {
	// Parser is one of Names, or empty when the gate names none.
	Parser string
	// Root is the project root and Dir the gate's working directory, both absolute.
	Root, Dir string
}

// Cause says what is to blame for a failure.
type Cause int

// The causes. Only firm evidence moves a failure away from Code.
const (
	// Code is a fault in what the tool checks.
	Code Cause = iota
	// Setup is a fault in how the tool is configured or called.
	Setup
	// Infrastructure is a tool that crashed or ran out of a resource.
	Infrastructure
)

// String returns the cause's name in lower case.
func (c Cause) String() string {
	switch c {
	case Setup:
		return "setup"
	case Infrastructure:
		return "infrastructure"
	default:
		return "code"
	}
}

// MaxFindings is the most findings that a Result holds.
const MaxFindings = 1000

// Result is what a gate's output says.
type Result struct {
	// Findings holds errors, then warnings, up to MaxFindings in all.
	Findings []Finding
	// Total counts the findings, those past MaxFindings included.
	Total int
	// Summary is the most telling line of output, for a failure without
	// findings. It is empty if nothing legible was printed, or nothing but warnings.
	Summary string
	// Cause is always Code when the tool exited with 0.
	Cause Cause
}

// Stream reads the output of one gate. Its two writers never fail and share no
// state, so each may be written from a goroutine of its own.
type Stream struct {
	options        Options
	stdout, stderr channel
}

// New returns a Stream. It does no work until something is written.
func New(options Options) *Stream {
	return &Stream{options: options, stdout: channel{options: options}, stderr: channel{options: options}}
}

// Stdout takes the tool's standard output.
func (s *Stream) Stdout() io.Writer { return &s.stdout }

// Stderr takes the tool's standard error.
func (s *Stream) Stderr() io.Writer { return &s.stderr }

// Finish ends the stream. Call it once, after the last write has returned.
func (s *Stream) Finish(exitCode int) Result {
	s.stdout.close()
	s.stderr.close()
	if s.stdout.main == nil && s.stderr.main == nil {
		return Result{}
	}
	result := s.merge(exitCode != 0)
	if summary := summarise(&s.stdout.summary, &s.stderr.summary); !restatesWarnings(summary, result.Findings) {
		result.Summary = summary
	}
	return result
}
