package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWatchRunsOnlyAffectedGates(t *testing.T) {
	w := newWatched(t, checking("a"), checking("b")).watch("")
	w.verdict(0)
	w.ran("a", "b")
	w.sh(0, "echo BAD >a/f")
	w.verdict(1)
	w.sh(1, "hyperfixer hint")
	w.sh(0, ": >../runs; echo 2 >b/f")
	w.verdict(1)
	w.ran("b")
	w.sh(0, "echo 3 >a/f")
	w.verdict(0)
	w.sh(0, "hyperfixer hint && hyperfixer run")
	w.ran("a")
}

func TestWatchTakesFiltersAndKeepsThemFromCallers(t *testing.T) {
	w := newWatched(t, checking("a"), watchGate("b", "false")).watch("--only a")
	w.verdict(0)
	w.ran("a")
	w.sh(1, "hyperfixer run")
	w.ran("b")
}

func TestWatchCancelsOnlyTheDisturbedGateHoweverOften(t *testing.T) {
	w := newWatched(t, watchGate("a", "exec hold a$(cat a/f)"), watchGate("b", "exec hold b")).watch("")
	w.until("test -s ../a1.pid -a -s ../b.pid")
	for n := 2; n <= 8; n++ {
		w.sh(0, fmt.Sprintf("echo %d >../next; mv ../next a/f", n))
		w.until(fmt.Sprintf("test -s ../a%d.pid && %s", n, ended(fmt.Sprint("a", n-1))))
	}
	w.sh(0, "touch ../a8.released ../b.released")
	w.verdict(0)
	w.prints(0, "grep -c b ../runs", "^1\n")
}

func TestWatchDoesNotChaseWhatGatesWrite(t *testing.T) {
	for observe, most := range map[string]int{"true": 3, "false": 8} {
		t.Run(observe, func(t *testing.T) {
			w := newWatched(t, watchGate("a", "echo more >>a/f", `"observe": `+observe)).watch("")
			if e := w.await("warning", ""); !strings.Contains(e.Message, "waiting for the next edit") {
				t.Fatal(e.Message)
			}
			w.sh(0, fmt.Sprintf("test $(wc -l <../runs) -le %d", most))
		})
	}
}

func TestWatchReloadsTheConfig(t *testing.T) {
	w := newWatched(t, checking("a")).watch("")
	w.verdict(0)
	w.sh(0, "echo '{' >"+configName)
	w.verdict(2)
	w.sh(2, "hyperfixer run")
	must(t, writeFile(filepath.Join(w.root, configName), configOf(checking("a"), checking("b"))))
	w.verdict(0)
	w.ran("a", "b")
	w.sh(0, "hyperfixer hint")
}

func TestWatchFindsAPackageWhoseManifestComesLate(t *testing.T) {
	w := newWatched(t, `{"name": "t", "cost": 1, "each": "workspace", "command": ["true"], "inputs": ["*.json"]}`)
	w.sh(0, `mkdir -p p/old p/new; echo '{"workspaces": ["p/*"]}' >package.json; echo '{"name": "old"}' >p/old/package.json`)
	w.watch("").verdict(0)
	w.sh(0, `echo '{"name": "new"}' >p/new/package.json`)
	w.await("finished", "t:p/new")
}

func TestWatchSurvivesACleanAndEndsWithItsRoot(t *testing.T) {
	w := newWatched(t, checking("a")).watch("")
	w.verdict(0)
	w.sh(0, "git add -A; git clean -xfdq")
	w.verdict(0)
	w.until("hyperfixer hint")
	w.prints(2, "hyperfixer watch", fmt.Sprintf(`another hyperfixer watch .*pid %d`, w.watcher.Process.Pid))
	w.sh(0, "test -s .hyperfixer/watch")
	w.sh(1, "mv ../project ../moved; cd ../moved; echo BAD >a/f; hyperfixer run")
	w.exits(w.watcher, 2)
}

func TestWatchIsPrivateAndLeavesNothing(t *testing.T) {
	w := newWatched(t, watchGate("a", "exec hold a")).watch("")
	w.until("test -s ../a.pid")
	dir := filepath.Dir(w.sh(0, "cat .hyperfixer/watch"))
	w.prints(0, "stat -c %a "+dir, "^700\n")
	must(t, w.watcher.Process.Signal(os.Interrupt))
	w.exits(w.watcher, 0)
	w.sh(0, ended("a")+" && test ! -e .hyperfixer/watch -a ! -e "+dir)
}

func TestWatchEndsWhenItsReaderHasGone(t *testing.T) {
	w := newWatched(t, checking("a")).watch("")
	w.verdict(0)
	must(t, w.pipe.Close())
	w.sh(0, "echo 2 >a/f")
	w.exits(w.watcher, 0)
}

func TestWatchOnATerminal(t *testing.T) {
	t.Parallel()
	tty := onTerminal(t, "NO_COLOR=1 exec hyperfixer watch", heldGate("a"))
	tty.await(`(?s)watching.*\[0/1\] a`)
	must(t, writeFile(filepath.Join(tty.work, "a.released"), ""))
	tty.await(`OK`)
	_, err := tty.master.WriteString("\x03")
	must(t, err)
	tty.end(0, `✓ a [^\n]*\n\nOK`)
}
