package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// launchArgument makes this program the launcher of one timed command.
const launchArgument = "launch"

// sample is one whole process, from before its start to after its exit.
type sample struct {
	Started   time.Time
	Elapsed   time.Duration
	PeakBytes int64
	ExitCode  int
	Output    string // stdout and stderr
}

// execute times argv in the tree, and fails unless it exits with 0.
//
// A child's peak resident size starts at its parent's, and ours grows while
// trees are made. So a fresh copy of this program, of a few MB, is the parent.
func (t tree) execute(argv []string) (sample, error) {
	self, err := os.Executable()
	if err != nil {
		return sample{}, err
	}
	launcher := exec.Command(self, append([]string{launchArgument}, argv...)...)
	launcher.Dir, launcher.Env = t.dir, t.env
	reply, err := outputOf(launcher)
	if err != nil {
		return sample{}, err
	}
	var s sample
	if err := json.Unmarshal(reply, &s); err != nil {
		return s, err
	}
	if s.ExitCode != 0 {
		return s, fmt.Errorf("%v in %s: exit code %d\n%s", argv, t.dir, s.ExitCode, s.Output)
	}
	return s, nil
}

// launch runs argv and prints its sample. The output goes to a file, since the
// reader of a pipe would compete for a core.
func launch(argv []string) error {
	output, err := os.CreateTemp(os.Getenv("HOME"), "output")
	if err != nil {
		return err
	}
	defer os.Remove(output.Name())
	defer output.Close()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr = output, output

	started := time.Now()
	err = cmd.Run()
	elapsed := time.Since(started)
	if cmd.ProcessState == nil {
		return err
	}
	text, err := os.ReadFile(output.Name())
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(sample{
		Started:   started,
		Elapsed:   elapsed,
		PeakBytes: peakBytes(cmd.ProcessState),
		ExitCode:  cmd.ProcessState.ExitCode(),
		Output:    string(text),
	})
}
