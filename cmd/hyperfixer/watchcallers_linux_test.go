package main_test

import (
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/hyperfixer/hyperfixer/cas/remote/remotetest"
)

func TestACallerTakesOverARunningGate(t *testing.T) {
	w := newWatched(t, watchGate("a", "exec hold a"), watchGate("b", "exec hold b")).watch("")
	w.until("test -s ../a.pid -a -s ../b.pid")
	caller, _ := w.spawn("exec hyperfixer run --only a")
	w.until(ended("b"))
	w.sh(0, "touch ../a.released")
	w.exits(caller, 0)
	w.prints(0, "grep -c a ../runs", "^1\n")
}

func TestCallersGoFirstWithTheirOwnEnvironment(t *testing.T) {
	for script, exitCode := range map[string]int{
		"hyperfixer run": 1, "hyperfixer fix": 1, "hyperfixer run --staged": 1, "hyperfixer run --rev HEAD": 1,
		"agent 'git commit -m x'": 2, "git commit --allow-empty -m x": 1, "git push ../remote HEAD:refs/heads/x": 1,
		"cp $(command -v hyperfixer) ../copy; ../copy run": 1,
	} {
		t.Run(script, func(t *testing.T) {
			w := newWatched(t, watchGate("a", `test -n "$MINE" || exec hold a; echo "a/f:1:1: $MINE"; false`))
			w.sh(0, "git add -A; git commit -qm x; git init -q --bare ../remote; hyperfixer install-hooks")
			w.watch("").until("test -s ../a.pid")
			w.prints(exitCode, "export MINE=from-the-caller; "+script, "from-the-caller")
		})
	}
}

func TestWhoRunsACallersGates(t *testing.T) {
	w := newWatched(t, watchGate("a", "echo parent $(cat /proc/$PPID/cmdline | tr '\\0' ' ')"))
	w.sh(0, "git add -A; git commit -qm x")
	w.watch("").verdict(0)
	w.prints(0, "cd a; hyperfixer run --no-cache -v", "parent hyperfixer watch")
	w.prints(0, "hyperfixer run --no-cache -v --rev HEAD", "parent hyperfixer run")
	w.prints(0, "umask 077; hyperfixer run --no-cache -v", "parent hyperfixer run")
	w.prints(0, "cp $(command -v hyperfixer) ../copy; ../copy run --no-cache -v", "parent ../copy run")
}

func TestACallersGitSettingsCount(t *testing.T) {
	w := newWatched(t, `{"name": "a", "cost": 1, "command": ["true"], "inputs": "auto"}`)
	w.sh(0, "mkdir -p ../home/.config/git; echo b >../home/.config/git/ignore")
	w.watch("").verdict(0)
	w.prints(0, "export XDG_CONFIG_HOME=$WORK/other; hyperfixer run; echo 2 >b/f; ! hyperfixer hint", "(?i)stale|changed")
}

func TestCallersPrintTheSameWithAWatcher(t *testing.T) {
	w := newWatched(t, checking("a"), watchGate("b", `printf 'b/f:1:2: caf\303\251 \377\n'; false`))
	w.sh(0, "git add -A; git commit -qm x; echo 2 >a/f; git add a; echo 3 >a/f")
	const script = `for flags in "" --json "-v --only b" "--shard 1/2 --json" "--shard 2/2" --staged "--staged --json" "--since HEAD" "--only no" \
		"--changed --json" "--max-cost 0" "--trace ../trace --junit ../junit"; do
		hyperfixer run -j1 $flags >/dev/null 2>&1; hyperfixer run -j1 $flags; echo "exit $?"; hyperfixer hint --json; echo "exit $?"
		done; grep -c testcase ../junit; grep -o '"name":"[ab]"' ../trace | sort`
	times := regexp.MustCompile(`\d+(\.\d+)? ?m?s\b|"(\w*Ms|generatedAt|checksum)": ?[^,\n]*`)
	w.sh(0, script)
	want := strings.Split(times.ReplaceAllString(w.sh(0, script), ""), "\n")
	w.watch("").verdict(1)
	got := strings.Split(times.ReplaceAllString(w.sh(0, script), ""), "\n")
	for i := range want {
		if i >= len(got) || got[i] != want[i] {
			t.Fatalf("with a watcher:\n%s\nwithout:\n%s", strings.Join(got[max(0, i-5):min(len(got), i+3)], "\n"), want[i])
		}
	}
}

func TestACallerThatEndsTakesItsGateWithIt(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"interrupted": syscall.SIGINT, "killed": syscall.SIGKILL} {
		t.Run(name, func(t *testing.T) {
			w := newWatched(t, watchGate("a", `test -z "$HOLD" || { trap '' INT TERM; exec hold a; }`)).watch("")
			w.verdict(0)
			caller, _ := w.spawn("HOLD=1 exec hyperfixer run")
			w.until("test -s ../a.pid")
			must(t, caller.Process.Signal(signal))
			w.exits(caller, map[syscall.Signal]int{syscall.SIGINT: 3, syscall.SIGKILL: -1}[signal])
			w.sh(0, "hyperfixer run && "+ended("a"))
		})
	}
}

func TestCallersOutliveTheWatcher(t *testing.T) {
	w := newWatched(t, watchGate("a", `test -z "$HOLD" || hold a; ! grep BAD a/f`)).watch("")
	w.verdict(0)
	must(t, w.watcher.Process.Signal(syscall.SIGSTOP))
	w.sh(1, "echo BAD >a/f; hyperfixer run")
	must(t, w.watcher.Process.Signal(syscall.SIGCONT))
	w.verdict(1)
	dir := filepath.Dir(w.sh(0, "cat .hyperfixer/watch"))
	caller, _ := w.spawn("HOLD=1 exec hyperfixer run")
	w.until("test -s ../a.pid")
	must(t, w.watcher.Process.Kill())
	w.sh(0, "touch ../a.released")
	w.exits(caller, 1)
	w.sh(0, "echo 2 >a/f; hyperfixer run")
	w.watch("").verdict(0)
	w.sh(0, "test ! -e "+dir)
}

func TestACallerSweepsWhenTheWatcherStopsDuringItsRun(t *testing.T) {
	w := newWatched(t, watchGate("a", `test -z "$HOLD" || hold a`)).watch("")
	w.verdict(0)
	caller, _ := w.spawn("HOLD=1 exec hyperfixer run")
	w.until("test -s ../a.pid")
	must(t, w.watcher.Process.Signal(syscall.SIGSTOP))
	defer func() { must(t, w.watcher.Process.Signal(syscall.SIGCONT)) }()
	w.sh(0, "touch ../a.released")
	w.exits(caller, 0)
}

func TestAStalledReaderHoldsUpNoCaller(t *testing.T) {
	w := newWatched(t, watchGate("a", "seq 200000; touch $WORK/printed"))
	w.spawn("exec hyperfixer watch -v")
	w.until("test -e ../printed")
	caller, _ := w.spawn("exec hyperfixer run")
	w.exits(caller, 0)
}

func TestCallersSeeWhatNoEventTellsOf(t *testing.T) {
	w := newWatched(t, watchGate("a", "! grep -R BAD a $WORK/home/settings"))
	w.sh(0, "mkdir ../home; echo 1 >../home/settings; echo 1 >../target; ln -s ../../target a/link")
	w.watch("").verdict(0)
	w.sh(0, "ln a/f ../hard")
	for _, file := range []string{"../hard", "../target", "../home/settings"} {
		w.sh(0, "hyperfixer run")
		w.sh(1, "echo BAD >"+file+"; ! hyperfixer hint >&2 || exit 9; hyperfixer run")
		w.sh(0, "echo 2 >"+file)
	}
}

func TestAnOverflowMeansASweep(t *testing.T) {
	w := newWatched(t, checking("a"), checking("b")).watch("")
	w.verdict(0)
	must(t, w.watcher.Process.Signal(syscall.SIGSTOP))
	w.sh(0, `for i in $(seq $(cat /proc/sys/fs/inotify/max_queued_events)); do echo 1 >b/f; done; echo BAD >a/f`)
	must(t, w.watcher.Process.Signal(syscall.SIGCONT))
	w.sh(1, "hyperfixer run --only a")
}

func TestACallersRemoteCacheIsUsed(t *testing.T) {
	w := newWatched(t, checking("a")).watch("")
	server := httptest.NewServer(&remotetest.Server{})
	defer server.Close()
	w.verdict(0)
	env := "export MINE=1 HYPERFIXER_REMOTE_CACHE=" + server.URL + "; "
	w.sh(0, env+"hyperfixer run --remote-write")
	w.ran("a", "a")
	w.sh(0, env+"hyperfixer run --cache-dir ../empty")
	w.ran()
}
