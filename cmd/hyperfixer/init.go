package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/graph/detect"
	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

type initCommand struct {
	Config string `placeholder:"FILE" help:"The file to write (default: hyperfixer.config.json at the project's root)."`
}

func (c *initCommand) execute() int {
	path, draft, err := c.draft()
	if err == nil {
		err = writeNew(path, draft.Text)
	}
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%s already exists: edit it, or remove it to start again", path)
	}
	if err != nil {
		return setupError(err)
	}
	for _, note := range draft.Notes {
		console.Warn(note)
	}
	if draft.Empty() {
		fmt.Fprintf(console.Stdout, "Found no tools to run, so wrote a template to %s\n", plain.Line(path))
		fmt.Println("\nNext: fill in its gates, then `hyperfixer run`.")
		return report.ExitOK
	}
	fmt.Fprintf(console.Stdout, "Found %s\nWrote %s\n\n", plain.Line(strings.Join(draft.Stacks, ", ")), plain.Line(path))
	for _, gate := range draft.Gates {
		command := strings.Join(gate.Command, " ")
		if gate.Recipe != "" {
			command = fmt.Sprintf("each package's own (%s)", gate.Recipe)
		} else if gate.InEachPackage {
			command += "   (in each package)"
		}
		fmt.Fprintf(console.Stdout, "  %-12s %s\n", plain.Line(gate.Name), plain.Line(command))
	}
	fmt.Println("\nNext: `hyperfixer doctor` checks the tools, and `hyperfixer run` verifies.")
	return report.ExitOK
}

func (c *initCommand) draft() (path string, draft *detect.Draft, err error) {
	if c.Config == "" {
		path, draft, err = detect.Around(".")
		return filepath.Join(path, config.FileName), draft, err
	}
	if path, err = filepath.Abs(c.Config); err == nil {
		draft, err = detect.Config(filepath.Dir(path))
	}
	return path, draft, err
}

// announce says that a run's gates are the ones that init would write.
func announce(project *runner.Project) {
	console.Complain(plain.Line(fmt.Sprintf("no config file, so using the gates detected in %s for %s; `hyperfixer init` saves them",
		project.Root, strings.Join(project.Detected.Stacks, ", "))))
	for _, note := range project.Detected.Notes {
		console.Warn(note)
	}
}

// writeNew replaces nothing, and leaves no half of a file behind.
func writeNew(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
