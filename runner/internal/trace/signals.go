//go:build linux && (amd64 || arm64)

package trace

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// signalWatch notices calls that a signal withdrew. The kernel does not say whose
// they were, so the threads that called last stand in for the one that was hit.
type signalWatch struct {
	expected    uint64 // the kernel numbers calls in order
	callers     [8]uint32
	next        int
	interrupted bool
	restarting  bool
}

func (w *signalWatch) received(n *notification, starter int) {
	if int(n.thread) != starter && !slices.Contains(w.callers[:], n.thread) {
		w.callers[w.next], w.next = n.thread, (w.next+1)%len(w.callers)
	}
	if w.expected != 0 && n.id != w.expected {
		w.lost()
	}
	w.expected = n.id + 1
}

func (w *signalWatch) lost() {
	w.interrupted = true
	w.restarting = w.restarting || slices.ContainsFunc(w.callers[:], restartsCalls)
}

func (w *signalWatch) report(o *Outcome) {
	o.Interrupted = o.Interrupted || w.interrupted
	o.Unrestarted = o.Unrestarted || w.interrupted && !w.restarting
}

// restartsCalls knows the runtimes that take signals as a matter of course, always
// with SA_RESTART. Go is known by catching SIGURG.
func restartsCalls(thread uint32) bool {
	dir := "/proc/" + strconv.Itoa(int(thread))
	program, _ := os.Readlink(dir + "/exe")
	switch program[strings.LastIndexByte(program, '/')+1:] {
	case "node", "bun", "bun.exe", "java", "dotnet", "make":
		return true
	}
	status, _ := os.ReadFile(dir + "/status")
	_, rest, _ := strings.Cut(string(status), "SigCgt:\t")
	mask, _, _ := strings.Cut(rest, "\n")
	caught, _ := strconv.ParseUint(mask, 16, 64)
	return caught&(1<<(unix.SIGURG-1)) != 0
}
