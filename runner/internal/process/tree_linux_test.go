package process

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// nestedScript turns the test binary into a runner of that script.
const nestedScript = "PROCESS_TEST_SCRIPT"

func TestMain(m *testing.M) {
	script := os.Getenv(nestedScript)
	if script == "" {
		os.Exit(m.Run())
	}
	c := shell(script)
	c.Env, c.Stdout = []string{"PATH=" + os.Getenv("PATH")}, os.Stdout
	if _, err := Run(context.Background(), c); err != nil {
		panic(err)
	}
}

// watch returns the process that printed its pid, and ends it with the test.
func watch(t *testing.T, line string) proc {
	t.Helper()
	pid, err := strconv.Atoi(line)
	check(t, err)
	p, _ := readProc(pid)
	t.Cleanup(func() { p.signal(syscall.SIGKILL) })
	return p
}

func alive(p proc) bool {
	now, ok := readProc(p.pid)
	return ok && now.started == p.started && !now.dead
}

func dies(p proc) bool { return poll(time.Minute, func() bool { return !alive(p) }) }

const (
	// stubborn ignores SIGTERM and prints its pid.
	stubborn = `sh -c 'trap "" TERM; echo $$; exec sleep 9999'`
	// silent also lets go of the pipes, before it prints.
	silent = `sh -c 'trap "" TERM; exec 3>&1 >/dev/null 2>&1; echo $$ >&3; exec sleep 9999 3>&-'`
)

func TestStopLeavesNoDescendant(t *testing.T) {
	bystander := begin(t, shell("echo $$; exec sleep 9999"), forever)
	other := watch(t, bystander.line())

	for name, script := range map[string]string{
		"in the group":             "(env -i " + silent + " &); echo",
		"known only by its parent": "env -i setsid " + silent + " & echo",
		"known only by its mark":   "(setsid " + silent + " &); echo",
		"known only by its pipe":   "(env -i setsid " + stubborn + " &); echo",
		"of a nested runner":       nestedScript + `="(setsid '$SILENT' &); echo; exec sleep 9999" "$SELF"`,
	} {
		t.Run(name, func(t *testing.T) {
			c := shell(script + "; exec sleep 9999")
			c.Env = append(c.Env, "SILENT="+writeScript(t, silent, 0o755), "SELF="+os.Args[0])
			r := begin(t, c, 20*time.Millisecond)
			// The pid, and the empty line that follows the loss of the parent, in any order.
			p := watch(t, r.line()+r.line())
			if !alive(p) {
				t.Fatal("the descendant never lived")
			}
			if exit := r.stop(); !exit.Stopped || alive(p) {
				t.Errorf("got %+v; alive: %v", exit, alive(p))
			}
		})
	}
	if !alive(other) {
		t.Error("another command was stopped too")
	}
	bystander.stop()
}

func TestDetachedDescendantMayCleanUp(t *testing.T) {
	r := begin(t, shell(`setsid sh -c 'trap "echo cleaned; exit" TERM; echo ready; while :; do sleep 0.01; done' & wait`), forever)
	r.line()
	r.stop()
	if got := r.line(); got != "cleaned" {
		t.Errorf("got %q", got)
	}
}

func TestStopOutrunsAForkingTree(t *testing.T) {
	t.Setenv(MarkerVariable, ".forking"+strconv.Itoa(os.Getpid()))
	r := begin(t, shell(`trap "" TERM; echo ready; while :; do (setsid sleep 60 &); done`), 20*time.Millisecond)
	r.line()
	r.stop()
	procs, _ := youngerProcs()
	for _, p := range procs {
		if p.hasMark(os.Getenv(MarkerVariable)) {
			t.Errorf("%d is left", p.pid)
			p.signal(syscall.SIGKILL)
		}
	}
}

func TestNormalExitKillsTheGroupAndSparesDaemons(t *testing.T) {
	r := begin(t, shell(`sleep 9999 & echo $!; echo $(setsid sh -c 'echo $$; exec sleep 9999 >&2' &)`), forever)
	leftover, daemon := watch(t, r.line()), watch(t, r.line())
	if exit := <-r.exit; exit != (Exit{}) || !dies(leftover) || !alive(daemon) {
		t.Errorf("got %+v; leftover alive: %v, daemon alive: %v", exit, alive(leftover), alive(daemon))
	}
}

func TestChattyDaemonDoesNotHoldTheRun(t *testing.T) {
	if exit, err := Run(t.Context(), shell("setsid yes & exit 0")); err != nil || exit != (Exit{}) {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestChildDiesWithAKilledRunner(t *testing.T) {
	runner := exec.CommandContext(t.Context(), os.Args[0])
	runner.Env = append(os.Environ(), nestedScript+"=exec "+silent)
	stdout, err := runner.StdoutPipe()
	check(t, err)
	check(t, runner.Start())
	child := watch(t, (&running{lines: bufio.NewScanner(stdout)}).line())
	check(t, runner.Process.Kill())
	_ = runner.Wait()
	if !dies(child) {
		t.Error("the child outlived the runner")
	}
}

func TestChildOutlivesOtherThreads(t *testing.T) {
	r := begin(t, shell("echo ready; exec sleep 9999"), forever)
	r.line()
	for range 100 {
		done := make(chan struct{})
		go func() {
			runtime.LockOSThread() // the thread ends with the goroutine
			close(done)
		}()
		<-done
	}
	if exit := r.stop(); exit.Signal != "SIGTERM" {
		t.Errorf("got %+v", exit)
	}
}
