package process

import (
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// finish waits for the pump. These pipes have no deadlines, so it cancels a
// read that blocks, which means that the pipe is empty.
func (p *pipe) finish() {
	for {
		select {
		case <-p.done:
			return
		case <-time.After(10 * time.Millisecond):
		}
		if conn, err := p.readEnd.SyscallConn(); err == nil {
			_ = conn.Control(func(handle uintptr) { _ = windows.CancelIoEx(windows.Handle(handle), nil) })
		}
	}
}

// flush has nothing to deliver: finish interrupts only on an empty pipe.
func (*pipe) flush([]byte, error) {}

// widen does nothing: a pipe's size is fixed when it is made.
func widen(*os.File, int) {}
