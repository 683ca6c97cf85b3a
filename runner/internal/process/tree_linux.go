package process

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// tree is a command's processes. Those outside its group are looked for in
// /proc, and only when the command has to be stopped.
type tree struct {
	group
	tether tether
	mark   string
	out    *output
	// members remembers start times by pid, so that a process stays one when
	// the parent that gave it away has died.
	members map[int]uint64
}

func newTree(g group, mark string, out *output) *tree {
	return &tree{group: g, tether: newTether(g.leader), mark: mark, out: out}
}

func (t *tree) release() { t.tether.untie() }

func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

func (t *tree) terminate() {
	living, _ := t.scan() // first, while the parents are alive
	t.terminateGroup()
	for _, p := range living {
		// Many tools take a second SIGTERM as an order to skip their clean-up.
		if p.group != t.leader {
			p.signal(syscall.SIGTERM, syscall.SIGCONT)
		}
	}
}

func (t *tree) kill() {
	living, _ := t.scan()
	t.killGroup()
	for _, p := range living {
		p.signal(syscall.SIGKILL)
	}
}

func (t *tree) gone() bool {
	// Twice, since one scan can miss a process that forks and exits, or execs.
	for range 2 {
		living, ok := t.scan()
		if !ok {
			return t.groupEmpty()
		}
		if len(living) > 0 {
			return false
		}
	}
	t.killGroup() // zombies, or a process that /proc hides
	return true
}

// scan returns the tree's living processes; ok is false without a usable /proc.
func (t *tree) scan() (living []proc, ok bool) {
	candidates, ok := youngerProcs()
	var found []proc
	children := map[int][]proc{}
	for _, p := range candidates {
		if t.claims(p) {
			found = append(found, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	if t.members == nil {
		t.members = map[int]uint64{}
	}
	for i := 0; i < len(found); i++ {
		p := found[i]
		found = append(found, children[p.pid]...)
		t.members[p.pid] = p.started
		if !p.dead {
			living = append(living, p)
		}
	}
	return living, ok
}

// claims reports whether p belongs to the tree, whoever its parent is.
func (t *tree) claims(p proc) bool {
	if started, ok := t.members[p.pid]; ok && started == p.started {
		return true
	}
	return p.session == t.leader || p.hasMark(t.mark) || p.printsTo(t.out)
}

// widen lets a pipe hold size bytes, for fewer switches between its two ends.
func widen(pipe *os.File, size int) {
	control(pipe, func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, size) })
}
