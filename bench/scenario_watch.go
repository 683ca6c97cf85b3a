package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

const (
	watchMemoryLimit = 150 * megabyte
	watchEdits       = 10_000
	// watchAllowance is how much longer than --version a run may take.
	watchAllowance = 5 * time.Millisecond
)

// watchScenario runs on an unchanged tree with a watcher up. It reads /proc, so it needs Linux.
func watchScenario() scenario {
	return scenario{"watch", map[string]float64{"large": 100}, measureWatch}
}

func measureWatch(l *lab, t tree) (all []comparison, err error) {
	turbo := l.turbo(t)
	if err := l.withoutNPM(t, func(t tree) error { return l.turbo(t).warm() }); err != nil {
		return nil, err
	}
	version := func() (sample, error) { return t.execute([]string{l.binary, "--version"}) }
	for _, style := range l.inputs {
		ours := l.hyperfixer(t, style)
		err := whileWatched(ours, func(pid int) error {
			s, err := interleave(max(l.warmups, 1), l.runs, turbo.hit, version, ours.hit)
			if err != nil {
				return err
			}
			all = append(all, comparison{style, s[2], turbo.name, s[0]})
			progress("%s: run takes %v more than the %v of --version (target: %v)", style, s[2].median-s[1].median, s[1].median, watchAllowance)
			return checkResidence(ours, pid)
		})
		if err = errors.Join(err, t.restore()); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// whileWatched calls do once a watcher has given its first verdict.
func whileWatched(ours tool, do func(pid int) error) error {
	if err := ours.prime(); err != nil {
		return err
	}
	watcher := exec.Command(ours.argv[0], append([]string{"watch", "--json"}, ours.argv[2:]...)...)
	watcher.Dir, watcher.Env, watcher.Stderr = ours.tree.dir, ours.tree.env, os.Stderr
	stdout, err := watcher.StdoutPipe()
	if err == nil {
		err = watcher.Start()
	}
	if err != nil {
		return err
	}
	events := bufio.NewReader(stdout)
	for line := []byte(nil); err == nil && !bytes.HasPrefix(line, []byte(`{"event":"verdict"`)); {
		line, err = events.ReadBytes('\n')
	}
	go func() { _, _ = io.Copy(io.Discard, events) }()
	if err == nil {
		err = do(watcher.Process.Pid)
	}
	return errors.Join(err, watcher.Process.Signal(os.Interrupt), watcher.Wait())
}

// checkResidence reports the watcher's idle cost before and after many edits.
func checkResidence(ours tool, pid int) error {
	const rounds = 100
	for round := 0; ; round++ {
		if round%(rounds/2) == 0 {
			ticks, resident, err := idleCost(pid)
			if err != nil {
				return err
			}
			progress("after %d edits: %d clock ticks in an idle second, %d MB", round*watchEdits/rounds, ticks, resident/megabyte)
			if resident >= watchMemoryLimit {
				return fmt.Errorf("the watcher holds %d MB", resident/megabyte)
			}
		}
		if round == rounds {
			return nil
		}
		for range watchEdits / rounds {
			if err := ours.tree.edit(round); err != nil {
				return err
			}
		}
		if err := ours.warm(); err != nil {
			return err
		}
	}
}

func idleCost(pid int) (ticks, resident int64, err error) {
	const userTime, systemTime, residentPages = 13, 14, 23
	for _, sign := range []int64{-1, 1} {
		time.Sleep(time.Second)
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if err != nil {
			return 0, 0, err
		}
		var user, system int64
		fields := bytes.Fields(stat)
		if _, err := fmt.Sscan(fmt.Sprintf("%s %s %s", fields[userTime], fields[systemTime], fields[residentPages]), &user, &system, &resident); err != nil {
			return 0, 0, err
		}
		ticks += sign * (user + system)
	}
	return ticks, resident * int64(os.Getpagesize()), nil
}
