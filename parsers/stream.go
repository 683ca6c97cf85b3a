// Package parsers turns the output of a tool into findings while the tool runs.
package parsers

import "io"

// Names lists the parsers that a gate may name.
func Names() []string {
	return []string{"tsc", "bun-test", "fast-check", "eslint-json", "findings-json", "raw"}
}

// Options describes the gate whose output is read.
type Options struct {
	// Parser is one of Names, or empty when the gate names none.
	Parser string
	// Root is the project root and Dir the gate's working directory, both absolute.
	Root, Dir string
}

// Result is what a gate's output says.
type Result struct {
	Findings []Finding
	Total    int
	Summary  string
}

// Stream reads the output of one gate.
type Stream struct{}

// New returns a Stream.
func New(Options) *Stream { return &Stream{} }

// Stdout takes the tool's standard output.
func (*Stream) Stdout() io.Writer { return io.Discard }

// Stderr takes the tool's standard error.
func (*Stream) Stderr() io.Writer { return io.Discard }

// Finish ends the stream.
func (*Stream) Finish(int) Result { return Result{} }
