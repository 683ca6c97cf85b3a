package runner

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/parsers"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/environ"
	"github.com/hyperfixer/hyperfixer/runner/internal/rewrite"
)

// capture takes a command's output as it comes: to the parser and to the log,
// with secrets masked.
type capture struct {
	stdout, stderr *stream
	parser         *parsers.Stream
	log            *logFile
	report         *reportFile
	masks          *rewrite.Table
	longMasks      *rewrite.Table // applied before the parser can cut a secret in two
	root           string
}

type stream struct {
	parser, log *rewrite.Writer
	start       []byte // the first of what was written
}

func (s *stream) Write(data []byte) (int, error) {
	const startSize = 4 << 10
	s.start = append(s.start, data[:min(len(data), startSize-len(s.start))]...)
	_, _ = s.parser.Write(data)
	return s.log.Write(data)
}

func (r *run) capture(gate *graph.Gate, in *invocation, logName string) *capture {
	options := parsers.Options{Parser: gate.Parser, Root: r.project.Root, Dir: in.dir}
	c := &capture{
		parser: parsers.New(options), report: expectReport(gate, options),
		log: r.logs.create(logName), root: r.project.Root,
	}
	c.masks, c.longMasks = r.masks(in)
	c.stdout = &stream{parser: c.longMasks.Writer(c.parser.Stdout()), log: c.masks.Writer(r.echo(c.log, Output{Gate: gate.Name}))}
	c.stderr = &stream{parser: c.longMasks.Writer(c.parser.Stderr()), log: c.masks.Writer(r.echo(c.log, Output{Gate: gate.Name, Stderr: true}))}
	return c
}

func (r *run) masks(in *invocation) (all, long *rewrite.Table) {
	return in.env.Masks(slices.Concat(r.dotenv(r.project.Root), r.dotenv(in.dir)))
}

func (r *run) dotenv(dir string) []environ.Variable {
	return r.dotenvs.Get(dir, func() []environ.Variable { return environ.Dotenv(dir) })
}

// finish adds what the output says to the result.
func (c *capture) finish(result *report.Result) error {
	exitCode := 1
	if result.Status == report.Pass {
		exitCode = 0
	} else if result.ExitCode != nil && *result.ExitCode != 0 {
		exitCode = *result.ExitCode
	}
	err := errors.Join(c.stdout.parser.Flush(), c.stderr.parser.Flush(), c.stdout.log.Flush(), c.stderr.log.Flush())
	parsed := c.parser.Finish(exitCode)
	parsed = c.report.improve(parsed, exitCode, c.longMasks)
	result.Findings = parsed.Findings
	if result.Reason == report.UnexpectedOutput {
		result.Summary, _, _ = strings.Cut(strings.TrimSpace(plain.Text(string(c.stdout.start))), "\n")
	} else if result.Status != report.Pass {
		result.Summary = parsed.Summary
	}
	blame(result, parsed)
	if parsed.Total > len(parsed.Findings) {
		result.FindingsTotal = parsed.Total
	}
	rewriteTexts(result, c.masks)
	for i := range result.Findings {
		// A password such as "postgres" may also be the name of a file.
		if file := &result.Findings[i].File; c.masks.String(*file) != *file {
			if _, err := os.Stat(filepath.Join(c.root, *file)); err != nil {
				*file = c.masks.String(*file)
			}
		}
	}
	result.OutputTail = c.log.tail()
	var closeErr error
	result.Log, closeErr = c.log.close()
	return errors.Join(err, closeErr)
}

// blame moves a failure away from the code where the output is firm evidence.
func blame(result *report.Result, parsed parsers.Result) {
	switch {
	case parsed.Cause == parsers.Infrastructure && len(parsed.Findings) > 0:
		result.Summary = plain.Line(parsed.Findings[0].Message)
		if result.Reason == report.NonZeroExit {
			result.Reason, result.Note = report.Crashed, "the tool failed"
		}
	case parsed.Cause == parsers.Setup && result.Reason == report.NonZeroExit:
		result.Reason, result.Note = report.Misconfigured, "setup"
	}
	result.Status = result.Reason.Status()
}

// rewriteTexts applies the table to all that a result quotes of a command's output.
func rewriteTexts(result *report.Result, table *rewrite.Table) {
	result.Summary, result.OutputTail = table.String(result.Summary), table.String(result.OutputTail)
	for i := range result.Findings {
		f := &result.Findings[i]
		for _, text := range [...]*string{&f.Message, &f.Code, &f.Counterexample} {
			*text = table.String(*text)
		}
	}
}
