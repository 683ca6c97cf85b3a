package runner

import (
	"io"
	"io/fs"
	"os"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/parsers"
	"github.com/hyperfixer/hyperfixer/runner/internal/rewrite"
)

// reportFile is a file of findings that a command is expected to write. An old
// one is told by its stamp rather than deleted: it is the user's.
type reportFile struct {
	path    string
	before  fs.FileInfo // nil if there was none
	options parsers.Options
}

// expectReport returns nil for a gate without a report.
func expectReport(gate *graph.Gate, options parsers.Options) *reportFile {
	if gate.Report == "" {
		return nil
	}
	f := &reportFile{path: paths.From(options.Dir, gate.Report), options: options}
	f.before, _ = os.Stat(f.path)
	return f
}

// improve returns what the report says in place of what was printed, if the
// command wrote it and it explains a failure. A tool that dies early may write an empty one.
func (f *reportFile) improve(printed parsers.Result, exitCode int, masks *rewrite.Table) parsers.Result {
	if f == nil || !f.written() {
		return printed
	}
	file, err := os.Open(f.path)
	if err != nil {
		return printed
	}
	defer file.Close()
	stream := parsers.New(f.options)
	masked := masks.Writer(stream.Stdout())
	_, _ = io.Copy(masked, file) // what could be read still counts
	_ = masked.Flush()
	result := stream.Finish(exitCode)
	if exitCode == 0 || len(result.Findings) > 0 && result.Findings[0].Severity != parsers.Warning {
		return result
	}
	if printed.Total == 0 { // Warnings may be why it failed.
		printed.Findings, printed.Total = result.Findings, result.Total
	}
	return printed
}

func (f *reportFile) written() bool {
	after, err := os.Stat(f.path)
	if err != nil || !after.Mode().IsRegular() {
		return false
	}
	return f.before == nil || !os.SameFile(f.before, after) || !after.ModTime().Equal(f.before.ModTime()) || after.Size() != f.before.Size()
}
