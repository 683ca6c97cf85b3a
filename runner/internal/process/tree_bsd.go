//go:build unix && !linux

package process

import (
	"os"
	"syscall"
)

// tree is a command's processes: without /proc, those of its group.
type tree struct{ group }

func newTree(g group, _ string, _ *output) *tree { return &tree{g} }

func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func (t *tree) terminate() { t.terminateGroup() }
func (t *tree) kill()      { t.killGroup() }
func (t *tree) release()   {}
func (t *tree) gone() bool { return t.groupEmpty() }

// widen does nothing: these kernels grow a busy pipe themselves.
func widen(*os.File, int) {}
