//go:build unix

package process

import (
	"errors"
	"syscall"

	"golang.org/x/sys/unix"
)

// group is a command's process group.
type group struct {
	leader int
	// An empty group's number is free for reuse, so it gets no more signals.
	empty bool
}

// wait reaps the leader.
func (g *group) wait() Exit {
	var status syscall.WaitStatus
	_, err := syscall.Wait4(g.leader, &status, 0, nil)
	for errors.Is(err, syscall.EINTR) {
		_, err = syscall.Wait4(g.leader, &status, 0, nil)
	}
	if err != nil {
		return Exit{Code: -1}
	}
	if !status.Signaled() {
		return Exit{Code: status.ExitStatus()}
	}
	name := unix.SignalName(status.Signal())
	if name == "" {
		name = status.Signal().String()
	}
	return Exit{Code: -1, Signal: name}
}

func (g *group) signalGroup(signal syscall.Signal) {
	if !g.empty {
		g.empty = syscall.Kill(-g.leader, signal) != nil
	}
}

func (g *group) groupEmpty() bool {
	g.signalGroup(0)
	return g.empty
}

func (g *group) terminateGroup() {
	g.signalGroup(syscall.SIGTERM)
	g.signalGroup(syscall.SIGCONT) // a suspended process handles no signal
}

func (g *group) killGroup() { g.signalGroup(syscall.SIGKILL) }
