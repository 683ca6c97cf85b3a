package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

const (
	// maxProblems keeps a mistake that a generator repeats from flooding the terminal.
	maxProblems     = 50
	maxMessageChars = 400
)

// Problem is one mistake in a config. Line and Column start at 1, and Column
// counts characters.
type Problem struct {
	Line, Column int
	Message      string
}

// Error lists what is wrong with a config, from the top of the file.
type Error struct {
	Path     string
	Problems []Problem
	// Omitted counts the problems beyond those listed.
	Omitted int
}

// Error gives each problem a line of the form file:line:column: message.
func (e *Error) Error() string {
	lines := make([]string, len(e.Problems))
	for i, p := range e.Problems {
		lines[i] = fmt.Sprintf("%s:%d:%d: %s", e.Path, p.Line, p.Column, p.Message)
	}
	if e.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("%s: %d more problem(s)", e.Path, e.Omitted))
	}
	return strings.Join(lines, "\n")
}

// fault is a problem whose position and message are not yet worked out.
type fault struct {
	offset int
	err    error
}

func (d *decoder) failAt(offset int, format string, args ...any) {
	d.faults = append(d.faults, fault{offset, fmt.Errorf(format, args...)})
}

// fail reports a bad value; the message continues a sentence that starts with its key.
func (d *decoder) fail(n node, format string, args ...any) {
	d.failAt(n.StartOffset, "%q %s", n.key, fmt.Sprintf(format, args...))
}

// failOnce keeps a mistake in a gate with "each" from being reported for every package.
func (d *decoder) failOnce(n node, err error) {
	if d.failed == nil {
		d.failed = map[int]bool{}
	}
	if !d.failed[n.StartOffset] {
		d.failed[n.StartOffset] = true
		d.faults = append(d.faults, fault{n.StartOffset, err})
	}
}

func (d *decoder) error(path string) *Error {
	slices.SortStableFunc(d.faults, func(a, b fault) int { return a.offset - b.offset })
	listed := d.faults[:min(len(d.faults), maxProblems)]
	e := &Error{Path: path, Omitted: len(d.faults) - len(listed)}
	for _, f := range listed {
		before := d.text[:f.offset]
		e.Problems = append(e.Problems, Problem{
			Line:    1 + strings.Count(before, "\n"),
			Column:  1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]),
			Message: plain.Truncate(plain.Line(f.err.Error()), maxMessageChars),
		})
	}
	return e
}
