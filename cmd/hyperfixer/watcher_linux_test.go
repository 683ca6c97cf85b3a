package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hyperfixer/hyperfixer/report"
)

// watched is a git repository, and the real watcher in it.
type watched struct {
	t          *testing.T
	work, root string
	watcher    *exec.Cmd
	pipe       *os.File
	events     *json.Decoder
}

type watchEvent struct {
	Event, Gate, Message string
	Verdict              *report.Verdict
}

// watchGate runs a shell script, and has the folder of its name for inputs.
func watchGate(name, script string, fields ...string) string {
	return fmt.Sprintf(`{"name": %q, "cost": 1, "command": ["gate", %[1]q, "sh", "-c", %q], "inputs": [%[1]q]%[3]s}`,
		name, script, strings.Join(append([]string{""}, fields...), ", "))
}

// checking fails on the word BAD.
func checking(name string) string { return watchGate(name, "! grep -R BAD "+name) }

func newWatched(t *testing.T, gates ...string) *watched {
	t.Parallel()
	dependOnSources(t)
	w := &watched{t: t, work: t.TempDir()}
	w.root = filepath.Join(w.work, "project")
	must(t, writeFile(filepath.Join(w.root, configName), configOf(gates...)))
	w.sh(0, `mkdir a b; echo 1 >a/f; echo 1 >b/f; git init -q; git config user.name T; git config user.email t@example.invalid; : >../runs`)
	return w
}

func (w *watched) command(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = w.root, environment(w.work)
	return cmd
}

func (w *watched) sh(exitCode int, script string) string {
	w.t.Helper()
	cmd := w.command(script)
	out, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != exitCode {
		w.t.Fatalf("%s: exit code %d, want %d\n%s", script, got, exitCode, out)
	}
	return string(out)
}

func (w *watched) prints(exitCode int, script, pattern string) {
	w.t.Helper()
	if out := w.sh(exitCode, script); !regexp.MustCompile(pattern).MatchString(out) {
		w.t.Fatalf("%s: no %s in\n%s", script, pattern, out)
	}
}

// spawn starts a script, and ends it with the test.
func (w *watched) spawn(script string) (*exec.Cmd, *os.File) {
	reader, writer, err := os.Pipe()
	must(w.t, err)
	defer writer.Close()
	must(w.t, reader.SetReadDeadline(time.Now().Add(40*time.Second)))
	cmd := w.command(script)
	cmd.Stdout, cmd.Stderr = writer, writer
	must(w.t, cmd.Start())
	w.t.Cleanup(func() {
		_, _, _ = cmd.Process.Signal(syscall.SIGCONT), cmd.Process.Signal(os.Interrupt), reader.Close()
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() == 66 {
			w.t.Errorf("%s had a data race", script)
		}
	})
	return cmd, reader
}

func (w *watched) watch(flags string) *watched {
	w.watcher, w.pipe = w.spawn("exec hyperfixer watch --json " + flags)
	w.events = json.NewDecoder(w.pipe)
	return w
}

func (w *watched) await(event, gate string) watchEvent {
	w.t.Helper()
	for {
		var e watchEvent
		must(w.t, w.events.Decode(&e))
		if e.Event == event && e.Gate == gate {
			return e
		}
	}
}

// verdict awaits one with this exit code.
func (w *watched) verdict(exitCode int) *report.Verdict {
	w.t.Helper()
	for {
		if v := w.await("verdict", "").Verdict; v.ExitCode == exitCode {
			return v
		}
	}
}

// until awaits a state that no event tells of.
func (w *watched) until(condition string) {
	w.t.Helper()
	w.sh(0, "for i in $(seq 2000); do "+condition+" && exit; sleep 0.01; done; exit 1")
}

// ran checks which gates have started since it was last called.
func (w *watched) ran(want ...string) {
	w.t.Helper()
	if got := strings.Fields(w.sh(0, "sort ../runs; : >../runs")); !slices.Equal(got, want) {
		w.t.Fatalf("ran %v, want %v", got, want)
	}
}

func (w *watched) exits(cmd *exec.Cmd, exitCode int) {
	w.t.Helper()
	defer time.AfterFunc(30*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitCode {
		w.t.Fatalf("%v: %v, want exit code %d", cmd.Args, cmd.ProcessState, exitCode)
	}
}

// ended is a condition: the gate that held under this name has ended.
func ended(name string) string {
	return "! grep -qs '^State:.[^Z]' /proc/$(cat ../" + name + ".pid)/status"
}
