package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

const terminalWidth = 40

// terminal is a program on a real pseudo-terminal.
type terminal struct {
	t       *testing.T
	work    string
	cmd     *exec.Cmd
	master  *os.File
	printed string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// onTerminal runs a shell command in a project with these gates.
func onTerminal(t *testing.T, script string, gates ...string) *terminal {
	dependOnSources(t)
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	must(t, err)
	tty := &terminal{t: t, work: t.TempDir(), master: os.NewFile(uintptr(fd), "ptmx")}
	must(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	must(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: terminalWidth}))
	number, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
	must(t, err)
	slave, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	defer slave.Close()

	root := filepath.Join(tty.work, "project")
	must(t, writeFile(filepath.Join(root, configName), configOf(gates...)))
	tty.cmd = exec.CommandContext(t.Context(), "sh", "-c", script)
	tty.cmd.Dir, tty.cmd.Env = root, append(environment(tty.work), "TERM=xterm")
	tty.cmd.Stdin, tty.cmd.Stdout, tty.cmd.Stderr = slave, slave, slave
	tty.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(t, tty.cmd.Start())
	t.Cleanup(func() { _, _ = tty.master.Close(), tty.cmd.Wait() })
	must(t, tty.master.SetReadDeadline(time.Now().Add(time.Minute)))
	return tty
}

func (tty *terminal) read() error {
	buffer := make([]byte, 4096)
	n, err := tty.master.Read(buffer)
	tty.printed += string(buffer[:n])
	return err
}

func (tty *terminal) await(pattern string) {
	tty.t.Helper()
	for wanted := regexp.MustCompile(pattern); !wanted.MatchString(tty.printed); {
		if err := tty.read(); err != nil {
			tty.t.Fatalf("%v before %s in %q", err, pattern, tty.printed)
		}
	}
}

// end waits for the program, and checks its exit code and what stays on the screen.
func (tty *terminal) end(exitCode int, pattern string) {
	tty.t.Helper()
	for tty.read() == nil {
	}
	_ = tty.cmd.Wait()
	var screen []string
	for line := range strings.SplitSeq(tty.printed, "\r\n") {
		frames := strings.Split(line, "\r")
		for _, status := range frames[:len(frames)-1] {
			if len(strings.ReplaceAll(status, "\x1b[K", "")) >= terminalWidth {
				tty.t.Errorf("the status %q would wrap", status)
			}
		}
		last, erased := strings.CutPrefix(frames[len(frames)-1], "\x1b[K")
		if len(frames) > 1 && !erased {
			tty.t.Errorf("a status is left in %q", line)
		}
		screen = append(screen, last)
	}
	if got := tty.cmd.ProcessState.ExitCode(); got != exitCode || !regexp.MustCompile(pattern).MatchString(strings.Join(screen, "\n")) {
		tty.t.Errorf("exit code %d and %q, want %d and %s", got, screen, exitCode, pattern)
	}
}

func heldGate(name string) string {
	return fmt.Sprintf(`{"name": %q, "cost": 1, "command": ["hold", %[1]q]}`, name)
}

func TestProgressFollowsTheRunAndLeavesNoTrace(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("long", 20)
	tty := onTerminal(t, "NO_COLOR=1 exec hyperfixer run", heldGate("a"), heldGate(long))
	tty.await(`\[0/2\] a 1s, \+1`)
	must(t, writeFile(filepath.Join(tty.work, "a.released"), ""))
	tty.await(`\[1/2\] longlong\w+\.\.\. \d+s`)
	must(t, writeFile(filepath.Join(tty.work, long+".released"), ""))
	tty.end(0, `^✓ a [^\n\x1b]*\n✓ long[^\n\x1b]*\n\nOK[^\n\x1b]*\n$`)
}

func TestProgressIsErasedAfterCtrlC(t *testing.T) {
	t.Parallel()
	tty := onTerminal(t, "exec hyperfixer run", heldGate("a"))
	tty.await(`\[0/1\] a \d+s`)
	_, err := tty.master.WriteString("\x03")
	must(t, err)
	tty.end(3, `^\x1b\[33m!.*interrupted.*\n\n.*FAIL.*\n$`)
}

func TestNoProgressWhereItWouldIntrude(t *testing.T) {
	for _, script := range []string{
		"TERM=dumb hyperfixer run", "hyperfixer run | cat", "hyperfixer run --json", "set -m; hyperfixer run & wait",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			tty := onTerminal(t, script, `{"name": "a", "cost": 1, "command": ["sleep", "0.8"]}`)
			if tty.end(0, "OK|ok"); strings.Contains(tty.printed, "[0/1]") {
				t.Errorf("progress in %q", tty.printed)
			}
		})
	}
}
