package runner

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/hyperfixer/hyperfixer/report"
)

func runObserved(t *testing.T, p *Project) {
	t.Helper()
	verdict := p.Run(t.Context(), Options{NoCache: true})
	for _, result := range verdict.Gates {
		if result.Status != report.Pass || result.InputsCheck != report.Observed {
			t.Fatalf("want an observed pass, got %+v", result)
		}
	}
	if !verdict.OK {
		t.Fatalf("%+v", verdict)
	}
}

// A collection during a fork would wait for ever if the child's first calls were held.
func TestTracedGatesStartUnderConstantCollection(t *testing.T) {
	gates := make([]string, 200)
	for i := range gates {
		gates[i] = fmt.Sprintf(`{"name": "g%d", "cost": 1, "dir": "p%[1]d", "command": ["cat", "1"], "inputs": ["0"]}`, i)
	}
	p := newProject(t, gates...)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	runObserved(t, p)
}

// resources counts this process's descriptors, children, traced threads and shared pages.
func resources(t *testing.T) string {
	t.Helper()
	descriptors, err := os.ReadDir("/proc/self/fd")
	check(t, err)
	threads, err := filepath.Glob("/proc/self/task/*")
	check(t, err)
	own, err := os.ReadFile("/proc/self/status")
	check(t, err)
	var children []byte
	filtered := 0
	for _, thread := range threads {
		list, _ := os.ReadFile(thread + "/children") // it may have ended
		children = append(children, list...)
		if status, err := os.ReadFile(thread + "/status"); err == nil && filters(status) != filters(own) {
			filtered++
		}
	}
	maps, err := os.ReadFile("/proc/self/maps")
	check(t, err)
	return fmt.Sprintf("%d descriptors, children %q, %d traced threads, %d pages",
		len(descriptors), children, filtered, bytes.Count(maps, []byte("hyperfixer-trace")))
}

func filters(status []byte) string {
	_, rest, _ := bytes.Cut(status, []byte("Seccomp_filters:"))
	count, _, _ := bytes.Cut(rest, []byte("\n"))
	return string(count)
}

func TestTracingLeavesNothingInALongLivedProcess(t *testing.T) {
	p := newProject(t,
		`{"name": "short", "cost": 1, "command": ["cat", "p0/1"], "inputs": ["p0/0"]}`,
		`{"name": "kept", "cost": 1, "command": ["sleep", "0.25"], "inputs": ["p0/0"]}`)
	troubled := newProject(t,
		`{"name": "daemon", "cost": 1, "command": ["sh", "-c", "setsid sleep 0.6 >/dev/null 2>&1 &"], "inputs": ["p0/0"]}`,
		`{"name": "slow", "cost": 1, "command": ["sleep", "60"], "timeoutMs": 250, "inputs": ["p0/0"]}`,
		`{"name": "cancelled", "cost": 1, "command": ["sleep", "61"], "inputs": ["p0/0"]}`)
	runObserved(t, p)
	before := resources(t)
	for range 2 {
		runObserved(t, p)
		ctx, cancel := context.WithTimeout(t.Context(), 400*time.Millisecond)
		if verdict := troubled.Run(ctx, Options{NoCache: true}); verdict.OK {
			t.Errorf("%+v", verdict)
		}
		cancel()
	}
	for deadline := time.Now().Add(10 * time.Second); resources(t) != before; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("before: %s\nafter:  %s", before, resources(t))
		}
	}
}
