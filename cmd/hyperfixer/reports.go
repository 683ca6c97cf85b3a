package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hyperfixer/hyperfixer/cmd/internal/console"
	"github.com/hyperfixer/hyperfixer/report"
)

// reportFlags name the files that CI reads.
type reportFlags struct {
	SARIF string `name:"sarif" placeholder:"FILE" help:"Write the findings as SARIF."`
	JUnit string `name:"junit" placeholder:"FILE" help:"Write the gates' results as JUnit XML."`
}

// reportFlagsIn finds the flags in a command line that kong refused.
func reportFlagsIn(args []string) (f reportFlags) {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
			value = args[i+1]
		}
		switch name {
		case "--sarif":
			f.SARIF = value
		case "--junit":
			f.JUnit = value
		}
	}
	return f
}

// discardReports goes before a run, so that a killed one leaves no older green behind.
func (f reportFlags) discardReports() {
	for _, path := range [...]string{f.SARIF, f.JUnit} {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			_ = os.Remove(path) // if this fails, the write will say why
		}
	}
}

// conclude writes the files, ends the report and returns the exit code.
func (f reportFlags) conclude(out *console.Console, verdict *report.Verdict) int {
	if err := f.writeReports(verdict); err != nil && verdict.ProcessExitCode() == report.ExitOK {
		verdict = verdict.Refused(err)
		_ = f.writeReports(verdict) // the other file must not stay green
	} else if err != nil {
		console.Complain(err.Error())
	}
	out.Verdict(verdict)
	return verdict.ProcessExitCode()
}

func (f reportFlags) writeReports(verdict *report.Verdict) error {
	if f.SARIF != "" && filepath.Clean(f.SARIF) == filepath.Clean(f.JUnit) {
		return errors.Join(errors.New("--sarif and --junit name the same file"), writeReport("--junit", f.JUnit, verdict.JUnit))
	}
	return errors.Join(writeReport("--sarif", f.SARIF, verdict.SARIF), writeReport("--junit", f.JUnit, verdict.JUnit))
}

func writeReport(flag, path string, render func() []byte) error {
	if path == "" {
		return nil
	}
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = os.WriteFile(path, render(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot write the %s file: %w", flag, err)
	}
	return nil
}
