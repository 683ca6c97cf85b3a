//go:build unix

package runner

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/report"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newProject loads a config of the gates, beside a folder of files for each of them.
func newProject(t testing.TB, gates ...string) *Project {
	root := t.TempDir()
	for i := range gates {
		dir := filepath.Join(root, fmt.Sprint("p", i))
		check(t, os.Mkdir(dir, 0o777))
		for k := range 12 {
			check(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(k)), []byte(dir), 0o666))
		}
	}
	check(t, os.WriteFile(filepath.Join(root, config.FileName), []byte(`{"gates": [`+strings.Join(gates, ",")+`]}`), 0o666))
	project, err := Load(Location{Dir: root})
	check(t, err)
	return project
}

func stamps(t *testing.T, dir string) map[string]string {
	found := map[string]string{}
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		check(t, err)
		if info, err := entry.Info(); err == nil && info.Size() > 0 && !entry.IsDir() {
			found[path] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return nil
	}))
	return found
}

func TestAnAllHitRunReadsStartsAndStoresNothing(t *testing.T) {
	p := newProject(t,
		`{"name": "globs", "cost": 1, "command": ["sh", "-c", "echo output"], "inputs": ["p0/**"]}`,
		`{"name": "auto", "cost": 2, "command": ["true"], "dir": "p1", "inputs": "auto", "dependsOn": ["globs"]}`)
	// A file as young as the clock's tick is read again, so run until the index has settled.
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		r := p.newRun(Options{})
		if r.lockAndVerify(t.Context()); r.views.scanner.Reads() == 0 {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("every run reads files")
		}
	}
	before := stamps(t, p.cacheDir)
	r := p.newRun(Options{OnEvent: func(event Event) {
		if _, planned := event.(Planned); planned {
			return
		}
		if finished, ok := event.(Finished); !ok || !finished.Result.Cached {
			t.Errorf("not a hit: %#v", event)
		}
	}})
	if verdict := r.lockAndVerify(t.Context()); !verdict.OK || r.views.scanner.Reads() > 0 {
		t.Errorf("read %d files: %s", r.views.scanner.Reads(), verdict.JSON())
	}
	if after := stamps(t, p.cacheDir); len(before) == 0 || !maps.Equal(before, after) {
		t.Errorf("the store changed:\n%v\n%v", before, after)
	}
}

func TestAPanicIsARedVerdict(t *testing.T) {
	p := newProject(t, `{"name": "a", "cost": 1, "command": ["true"]}`, `{"name": "b", "cost": 1, "command": ["sleep", "99"]}`)
	verdict := p.Run(t.Context(), Options{OnEvent: func(event Event) {
		if _, ok := event.(Finished); ok {
			panic("a bug")
		}
	}})
	last, err := p.Last(t.Context())
	check(t, err)
	if verdict.ExitCode != report.ExitInfrastructure || last.ExitCode() != report.ExitInfrastructure {
		t.Errorf("got %s and, on disk, %s", verdict.JSON(), last.Verdict.JSON())
	}
}

func TestTheLastFailureStartsFirstAndThenTheLongest(t *testing.T) {
	p := newProject(t, `{"name": "short", "cost": 1, "command": ["true"]}`, `{"name": "long", "cost": 1, "command": ["true"]}`,
		`{"name": "failed", "cost": 1, "command": ["true"]}`)
	check(t, p.out.create())
	check(t, os.WriteFile(p.out.join(historyName), []byte(`{"gateHistory": {"short": {"durationMs": 5}, "long": {"durationMs": 900}, "failed": {"failed": true}}}`), 0o666))
	var order []string
	p.Run(t.Context(), Options{Jobs: 1, OnEvent: func(event Event) {
		if started, ok := event.(Started); ok {
			order = append(order, started.Gate)
		}
	}})
	if want := []string{"failed", "long", "short"}; !slices.Equal(order, want) {
		t.Errorf("got %q, want %q", order, want)
	}
}

func BenchmarkAllHits(b *testing.B) {
	gates := make([]string, 200)
	for i := range gates {
		gates[i] = fmt.Sprintf(`{"name": "g%d", "cost": 1, "command": ["true"], "dir": "p%[1]d", "inputs": "auto"}`, i)
	}
	p := newProject(b, gates...)
	p.Run(b.Context(), Options{})
	b.Run("run", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if verdict := p.Run(b.Context(), Options{}); !verdict.Gates[0].Cached {
				b.Fatal(verdict.Advice())
			}
		}
	})
	b.Run("last", func(b *testing.B) {
		for b.Loop() {
			if last, err := p.Last(b.Context()); err != nil || last.Stale {
				b.Fatal(last, err)
			}
		}
	})
}
