package runner

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hyperfixer/hyperfixer/runner/internal/notify"
)

var queries = flag.Int("queries", 900, "how many answers the watcher's stress test compares")

var seed = flag.Uint64("seed", 8, "of the watcher's stress test")

// churn changes a small tree at random, so that names and states recur.
type churn struct {
	root, outside string
	random        *rand.Rand
	recent        []string
}

func (c *churn) pick(choices ...string) string { return choices[c.random.IntN(len(choices))] }

func (c *churn) path() string {
	if c.random.IntN(8) == 0 {
		return filepath.Join(c.outside, c.pick("a", "b", "a/b"))
	}
	path := filepath.Join(c.root, c.pick("p0", "p1"))
	for range 1 + c.random.IntN(3) {
		path = filepath.Join(path, c.pick("a", "a", "b", "b", "c.log", "node_modules", ".gitignore"))
	}
	return path
}

// change makes one change, drawing again when the tree does not allow it.
func (c *churn) change() {
	for {
		path, other := c.path(), c.path()
		var what string
		var err error
		switch c.random.IntN(14) {
		case 0, 1:
			what, err = "mv", os.Rename(path, other)
		case 2:
			what, err = "ln", os.Link(path, other)
		case 3:
			what, err = "ln -s", os.Symlink(path, other)
		case 4, 5, 6:
			what, err = "mkdir", os.Mkdir(path, 0o777)
		case 7, 8:
			what, err = "rm", os.Remove(path)
		case 9:
			what, err = "chmod", os.Chmod(path, os.FileMode(0o755-0o100*c.random.IntN(2)*isFile(path)))
		case 10:
			if what, err = "rm -r", os.ErrInvalid; c.random.IntN(4) == 0 {
				err = os.RemoveAll(path)
			}
		default:
			what, err = "write", os.WriteFile(path, []byte(c.pick("a\n", "b\n", "*.log\n")), 0o666)
		}
		if err == nil {
			c.recent = append(c.recent[max(0, len(c.recent)-12):], fmt.Sprint(what, " ", path, " ", other))
			return
		}
	}
}

func isFile(path string) int {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return 1
	}
	return 0
}

func newChurn(t *testing.T) (*Project, *churn) {
	p := newProject(t,
		`{"name": "globs", "cost": 1, "command": ["true"], "inputs": ["p0/**", "p1/*/a"]}`,
		`{"name": "auto", "cost": 1, "command": ["true"], "dir": "p1", "inputs": "auto"}`)
	gitIn(t, p.Root, "init")
	p, err := Load(Location{Dir: p.Root})
	check(t, err)
	return p, &churn{root: p.Root, outside: t.TempDir(), random: rand.New(rand.NewPCG(*seed, 9))}
}

func gitIn(t *testing.T, dir string, args ...string) {
	command := exec.Command("git", append([]string{"-C", dir}, args...)...)
	command.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, output)
	}
}

func TestInheritedSnapshotsAgreeWithSweeps(t *testing.T) {
	p, tree := newChurn(t)
	check(t, p.out.create())
	monitor, err := notify.New(p.top(), t.TempDir())
	check(t, err)
	defer monitor.Close()
	watched := *p
	watched.resident = &resident{ctx: t.Context(), scanner: p.scanner()}
	watched.resident.scanner.Monitor = monitor
	answer := func(p *Project) string { return newViews(t.Context(), p, nil).current().fingerprint(false, nil) }

	for i := range *queries {
		// A query that races with the edits may say anything, but must spoil no later one.
		raced := make(chan string, 1)
		go func() { raced <- answer(&watched) }()
		for range tree.random.IntN(4) {
			tree.change()
		}
		if i%100 == 99 {
			gitIn(t, p.Root, strings.Fields(tree.pick("add -Af p0 p1", "read-tree --empty"))...)
		}
		got := answer(&watched)
		if <-raced; got != answer(p) {
			t.Fatalf("query %d differs from a sweep, after:\n%s", i, strings.Join(tree.recent, "\n"))
		}
	}
	if monitor.Deaf() {
		t.Fatal("the temporary directory cannot be watched, so only sweeps were compared")
	}
}

func TestAWatchersAnswersAgreeWithSweeps(t *testing.T) {
	p, tree := newChurn(t)
	ctx, stop := context.WithCancel(t.Context())
	verified, ended := make(chan struct{}, 1), make(chan error)
	go func() {
		ended <- p.Watch(ctx, Options{OnEvent: func(event Event) {
			if _, ok := event.(Verified); ok && len(verified) == 0 {
				verified <- struct{}{}
			}
		}})
	}()
	<-verified
	for i := range *queries / 30 {
		tree.change()
		c := p.callWatcher()
		if c == nil {
			t.Fatal("no watcher answers")
		}
		last := c.ask(t.Context(), p, &p.newRun(Options{}).Options, func(Event) {})
		c.hangUp()
		want := newViews(t.Context(), p, nil).current().fingerprint(false, nil)
		if last == nil || last.Verdict == nil || !last.Verdict.OK || last.Verdict.InputsFingerprint != want {
			t.Fatalf("run %d answered %+v, after:\n%s", i, last, strings.Join(tree.recent, "\n"))
		}
	}
	stop()
	check(t, <-ended)
}

func TestAnOlderSnapshotDoesNotHideAChangeToGitsIndex(t *testing.T) {
	p, _ := newChurn(t)
	check(t, p.out.create())
	for _, cache := range []string{".eslintcache", "p0/.eslintcache"} {
		check(t, os.WriteFile(filepath.Join(p.Root, cache), nil, 0o666))
	}
	monitor, err := notify.New(p.top(), t.TempDir())
	check(t, err)
	defer monitor.Close()
	watched := *p
	watched.resident = &resident{ctx: t.Context(), scanner: p.scanner()}
	watched.resident.scanner.Monitor = monitor
	look := func(p *Project) *view { return newViews(t.Context(), p, nil).current() }

	look(&watched).fingerprint(false, nil)
	check(t, os.WriteFile(filepath.Join(p.Root, "new"), nil, 0o666))
	older := look(&watched)
	gitIn(t, p.Root, "add", "-f", "p0")
	older.fingerprint(false, nil) // it is the first to read the new index
	if look(&watched).fingerprint(false, nil) != look(p).fingerprint(false, nil) {
		t.Error("a file that git now tracks was left out")
	}
}
