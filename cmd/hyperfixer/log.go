package main

import (
	"bufio"
	"io"
	"os"

	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

type logCommand struct {
	Gate string `arg:"" help:"The gate's name."`
	locationFlags
}

func (c *logCommand) execute() int {
	project, err := runner.Load(c.location())
	if err != nil {
		return setupError(err)
	}
	log, err := project.Log(c.Gate)
	if err != nil {
		return setupError(err)
	}
	defer log.Close()
	if console.IsTerminal(os.Stdout) || console.OnGitHub() {
		err = copyPlain(console.Stdout, log)
	} else {
		_, err = io.Copy(os.Stdout, log)
	}
	if err != nil {
		return infrastructureError(err)
	}
	return report.ExitOK
}

// copyPlain keeps a tool's output from giving orders to the terminal.
func copyPlain(to io.Writer, from io.Reader) error {
	reader, writer := bufio.NewReaderSize(from, 64<<10), bufio.NewWriter(to)
	for {
		line, err := reader.ReadSlice('\n')
		_, _ = writer.Write(plain.AppendStripped(line[:0], line))
		if err == io.EOF {
			return writer.Flush()
		} else if err != nil && err != bufio.ErrBufferFull { //nolint:errorlint // bufio returns it bare
			return err
		}
	}
}
