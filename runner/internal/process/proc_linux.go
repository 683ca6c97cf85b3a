package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// proc is a process as /proc/PID/stat shows it.
type proc struct {
	pid, parent, group, session int
	started                     uint64 // in ticks since boot; tells apart two users of one pid
	dead                        bool
}

// youngerProcs lists the other processes that started no earlier than this
// one. ok is false if /proc is absent or numbers another namespace's processes.
func youngerProcs() (procs []proc, ok bool) {
	self, ok := readProc(os.Getpid())
	if link, _ := os.Readlink("/proc/self"); !ok || link != strconv.Itoa(self.pid) {
		return nil, false
	}
	entries, err := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || pid == self.pid {
			continue
		}
		if p, ok := readProc(pid); ok && p.started >= self.started {
			procs = append(procs, p)
		}
	}
	return procs, err == nil
}

func readProc(pid int) (proc, bool) {
	// Positions after the command name, which may hold spaces and brackets.
	const state, parent, group, session, threads, started = 0, 1, 2, 3, 17, 19

	p := proc{pid: pid}
	stat, err := os.ReadFile(p.file("stat"))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if err != nil || len(fields) <= started {
		return p, false
	}
	p.parent, _ = strconv.Atoi(fields[parent])
	p.group, _ = strconv.Atoi(fields[group])
	p.session, _ = strconv.Atoi(fields[session])
	p.started, _ = strconv.ParseUint(fields[started], 10, 64)
	// A process whose main thread alone has ended also shows as a zombie.
	p.dead = fields[state] == "X" || fields[state] == "Z" && fields[threads] == "1"
	return p, true
}

func (p proc) file(name string) string {
	return "/proc/" + strconv.Itoa(p.pid) + "/" + name
}

func (p proc) hasMark(mark string) bool {
	environ, _ := os.ReadFile(p.file("environ"))
	for entry := range bytes.SplitSeq(environ, []byte{0}) {
		if bytes.HasPrefix(entry, []byte(MarkerVariable+"=")) && bytes.Contains(entry, []byte(mark)) {
			return true
		}
	}
	return false
}

// printsTo reports whether p's stdout or stderr is one of out's pipes, which
// gives away a process that cleared its environment.
func (p proc) printsTo(out *output) bool {
	for _, fd := range [...]string{"fd/1", "fd/2"} {
		// Only the link is read: a stat could hang on a dead network mount.
		target, _ := os.Readlink(p.file(fd))
		if !strings.HasPrefix(target, "pipe:") {
			continue
		}
		for _, pipe := range out.pipes {
			var own string
			control(pipe.readEnd, func(fd uintptr) { own, _ = os.Readlink("/proc/self/fd/" + strconv.Itoa(int(fd))) })
			if own == target {
				return true
			}
		}
	}
	return false
}

// signal signals p, unless its pid has passed to another process.
func (p proc) signal(signals ...syscall.Signal) {
	handle, err := os.FindProcess(p.pid) // a pidfd, so the check below stays true
	if err != nil {
		return
	}
	defer func() { _ = handle.Release() }()
	if now, ok := readProc(p.pid); ok && now.started == p.started {
		for _, signal := range signals {
			_ = handle.Signal(signal)
		}
	}
}
