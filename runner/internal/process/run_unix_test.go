//go:build unix

package process

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// forever outlasts every test: a wait that is bounded by it counts as a hang.
const forever = time.Hour

func shell(script string) Command {
	return Command{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Env: os.Environ()}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func capture(t *testing.T, c Command) (exit Exit, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	c.Stdout, c.Stderr = &out, &errs
	exit, err := Run(t.Context(), c)
	check(t, err)
	return exit, out.String(), errs.String()
}

func writeScript(t *testing.T, text string, mode fs.FileMode) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "my tool é")
	check(t, os.WriteFile(path, []byte(text), mode))
	return path
}

// running is a command whose output the test reads line by line.
type running struct {
	lines  *bufio.Scanner
	cancel context.CancelFunc
	exit   chan Exit
}

func begin(t *testing.T, c Command, grace time.Duration) *running {
	t.Helper()
	read, write, err := os.Pipe()
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	r := &running{bufio.NewScanner(read), cancel, make(chan Exit, 1)}
	t.Cleanup(func() { _ = read.Close() })
	c.Stdout = write
	go func() {
		exit, err := run(ctx, c, grace)
		if err != nil {
			t.Error(err)
		}
		_ = write.Close()
		r.exit <- exit
	}()
	return r
}

func (r *running) line() string {
	r.lines.Scan()
	return r.lines.Text()
}

func (r *running) stop() Exit {
	r.cancel()
	return <-r.exit
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func TestExitAndOutput(t *testing.T) {
	for _, c := range []struct {
		script, stdout, stderr string
		exit                   Exit
	}{
		{"echo out; echo err >&2; exit 7", "out\n", "err\n", Exit{Code: 7}},
		{"cat; echo $0", "sh\n", "", Exit{}},
		{"kill -KILL $$", "", "", Exit{Code: -1, Signal: "SIGKILL"}},
		{"kill -TERM 0", "", "", Exit{Code: -1, Signal: "SIGTERM"}}, // its own group, not ours
		{"echo early; sleep 9999 & exit 0", "early\n", "", Exit{}},
	} {
		if exit, stdout, stderr := capture(t, shell(c.script)); exit != c.exit || stdout != c.stdout || stderr != c.stderr {
			t.Errorf("%s: got %+v, %q, %q", c.script, exit, stdout, stderr)
		}
	}
}

func TestEnvironmentIsTheGivenOnePlusAMark(t *testing.T) {
	t.Setenv(MarkerVariable, ".outer")
	_, stdout, _ := capture(t, Command{Path: "/usr/bin/env", Env: []string{"A=1", MarkerVariable + "=stale", "A=2"}})
	if got := strings.Fields(stdout); len(got) != 2 || got[0] != "A=2" || !strings.HasPrefix(got[1], MarkerVariable+"=.outer.") {
		t.Errorf("got %q", got)
	}
}

func TestOneWriterKeepsTheOrderOfBothStreams(t *testing.T) {
	var both bytes.Buffer
	c := shell("for i in 1 2 3; do printf o; printf e >&2; done")
	c.Stdout, c.Stderr = &both, &both
	_, err := Run(t.Context(), c)
	if err != nil || both.String() != "oeoeoe" {
		t.Errorf("got %q, %v", both.String(), err)
	}
}

func TestLargeOutputStreams(t *testing.T) {
	var before, after runtime.MemStats
	total := 0
	c := shell("head -c 200000000 /dev/zero")
	c.Stdout = writerFunc(func(p []byte) { total += len(p) })
	runtime.ReadMemStats(&before)
	_, err := Run(t.Context(), c)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; err != nil || total != 200e6 || allocated > 2<<20 {
		t.Errorf("%d bytes arrived, %d allocated, %v", total, allocated, err)
	}
}

func TestBrokenWriterDoesNotBlockTheCommand(t *testing.T) {
	read, write := io.Pipe()
	check(t, read.Close())
	c := shell("head -c 5000000 /dev/zero")
	c.Stdout = write
	if exit, err := Run(t.Context(), c); err != nil || exit != (Exit{}) {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestDrainDeliversTheBacklogOfAPipeStillHeld(t *testing.T) {
	total, release := 0, make(chan struct{})
	p, err := openPipe(writerFunc(func(p []byte) { <-release; total += len(p) }))
	check(t, err)
	defer func() { _ = p.writeEnd.Close() }()
	_, err = p.writeEnd.Write(make([]byte, 3*smallBuffer))
	check(t, err)
	check(t, p.readEnd.SetReadDeadline(time.Unix(1, 0))) // as when the writer is slower than the linger
	close(release)
	(&output{pipes: []*pipe{p}}).drain()
	if total != 3*smallBuffer {
		t.Errorf("%d bytes arrived", total)
	}
}

func TestStop(t *testing.T) {
	const idle = "; echo ready; while :; do sleep 0.01; done"
	for _, c := range []struct {
		script string
		grace  time.Duration
		want   Exit
	}{
		{":" + idle, forever, Exit{Code: -1, Signal: "SIGTERM", Stopped: true}},
		{"trap 'exit 0' TERM" + idle, forever, Exit{Stopped: true}},
		{"trap '' TERM" + idle, 20 * time.Millisecond, Exit{Code: -1, Signal: "SIGKILL", Stopped: true}},
		{"trap 'exit 4' TERM; (kill -STOP $$; echo ready) & wait", forever, Exit{Code: 4, Stopped: true}},
	} {
		r := begin(t, shell(c.script), c.grace)
		r.line()
		if got := r.stop(); got != c.want {
			t.Errorf("%s: got %+v", c.script, got)
		}
	}
}

func TestEndedContextStartsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if exit, err := Run(ctx, Command{Path: "/no/such/tool"}); err != nil || !exit.Stopped || exit.Code == 0 {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestScriptWithoutShebang(t *testing.T) {
	path := writeScript(t, `echo "$1"; exit 5`, 0o755)
	if exit, stdout, _ := capture(t, Command{Path: path, Args: []string{"tool", "a b"}}); exit.Code != 5 || stdout != "a b\n" {
		t.Errorf("got %+v, %q", exit, stdout)
	}
}

func TestStartErrorsNameTheirCause(t *testing.T) {
	for want, c := range map[string]Command{
		"working directory": {Path: "/bin/sh", Dir: "/no/such/dir"},
		`"/no/such/shell"`:  {Path: writeScript(t, "#!/no/such/shell\n", 0o755)},
		"CRLF":              {Path: writeScript(t, "#!/bin/sh\r\nexit 0\r\n", 0o755)},
		"byte order mark":   {Path: writeScript(t, "\ufeff#!/bin/sh\nexit 0\n", 0o755)},
		"exec format error": {Path: writeScript(t, "\x7fELF\x00\x00", 0o755)},
		"permission denied": {Path: writeScript(t, "#!/bin/sh\n", 0o644)},
	} {
		// None of these may pass for a tool that is not installed.
		if _, err := Run(t.Context(), c); err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

// Forks in other goroutines briefly hold each script open for writing.
func TestFreshScriptsStartConcurrently(t *testing.T) {
	var wg sync.WaitGroup
	for range 8 {
		path := writeScript(t, "", 0o755)
		wg.Go(func() {
			for range 25 {
				err := os.WriteFile(path, []byte("#!/bin/sh\n"), 0o755)
				if err == nil {
					_, err = Run(t.Context(), Command{Path: path})
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
}

func BenchmarkTrue(b *testing.B) {
	path, err := exec.LookPath("true")
	check(b, err)
	env := os.Environ()
	b.Run("Run", func(b *testing.B) {
		for b.Loop() {
			_, err := Run(b.Context(), Command{Path: path, Env: env})
			check(b, err)
		}
	})
	b.Run("os/exec", func(b *testing.B) {
		for b.Loop() {
			check(b, (&exec.Cmd{Path: path, Stdout: io.Discard, Stderr: &bytes.Buffer{}}).Run())
		}
	})
	b.Run("floor", func(b *testing.B) {
		for b.Loop() {
			pid, err := syscall.ForkExec(path, []string{path}, &syscall.ProcAttr{Env: env})
			check(b, err)
			(&group{leader: pid}).wait()
		}
	})
}

func BenchmarkOutput(b *testing.B) {
	b.SetBytes(1 << 30)
	for b.Loop() {
		_, err := Run(b.Context(), shell("dd if=/dev/zero bs=65536 count=16384"))
		check(b, err)
	}
}
