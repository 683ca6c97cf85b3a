//go:build unix

package process

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// maxBacklog is the most that a pipe holds. What follows it was written after
// the command's end, by a daemon that might never pause.
const maxBacklog = 1 << 20

// finish interrupts the pump and waits for it.
func (p *pipe) finish() {
	_ = p.readEnd.SetReadDeadline(time.Unix(1, 0))
	<-p.done
}

// flush delivers what an interrupted pump left in the pipe, without blocking.
func (p *pipe) flush(buf []byte, cause error) {
	if !errors.Is(cause, os.ErrDeadlineExceeded) {
		return
	}
	control(p.readEnd, func(fd uintptr) {
		for left := maxBacklog; left > 0; {
			n, _ := syscall.Read(int(fd), buf)
			if n <= 0 {
				return
			}
			_, _ = p.to.Write(buf[:n])
			left -= n
		}
	})
}

// control lends f's descriptor to use. File.Fd would make it blocking.
func control(f *os.File, use func(fd uintptr)) {
	if conn, err := f.SyscallConn(); err == nil {
		_ = conn.Control(use)
	}
}
