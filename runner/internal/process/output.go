package process

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"time"
)

// Most commands print next to nothing, so a pipe earns its large buffer by
// filling the small one.
const (
	smallBuffer = 4 << 10
	largeBuffer = 256 << 10
)

// output carries a command's two streams to their writers.
type output struct {
	stdout, stderr *pipe
	pipes          []*pipe // the distinct ones
}

// pipe copies one stream to a writer.
type pipe struct {
	readEnd, writeEnd *os.File
	to                io.Writer
	done              chan struct{}
}

func openOutput(stdout, stderr io.Writer) (*output, error) {
	first, err := openPipe(stdout)
	if err != nil {
		return nil, err
	}
	out := &output{stdout: first, stderr: first, pipes: []*pipe{first}}
	if stdout != nil && reflect.ValueOf(stdout).Comparable() && stdout == stderr {
		return out, nil
	}
	if out.stderr, err = openPipe(stderr); err != nil {
		out.closeWriteEnds()
		out.drain()
		return nil, err
	}
	out.pipes = append(out.pipes, out.stderr)
	return out, nil
}

func openPipe(to io.Writer) (*pipe, error) {
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("open a pipe for the output: %w", err)
	}
	if to == nil {
		to = io.Discard
	}
	p := &pipe{readEnd: readEnd, writeEnd: writeEnd, to: to, done: make(chan struct{})}
	go p.pump()
	return p, nil
}

func (p *pipe) pump() {
	defer close(p.done)
	buf := make([]byte, smallBuffer)
	for {
		n, err := p.readEnd.Read(buf)
		if n > 0 {
			_, _ = p.to.Write(buf[:n])
		}
		if err != nil {
			p.flush(buf, err)
			return
		}
		if n == len(buf) && n < largeBuffer {
			buf = make([]byte, largeBuffer)
			widen(p.readEnd, largeBuffer)
		}
	}
}

// closeWriteEnds leaves the child as the only writer.
func (o *output) closeWriteEnds() {
	for _, p := range o.pipes {
		_ = p.writeEnd.Close()
	}
}

// awaitEnd waits, at most for limit, until no process holds the pipes open.
func (o *output) awaitEnd(limit time.Duration) {
	timeout := time.NewTimer(limit)
	defer timeout.Stop()
	for _, p := range o.pipes {
		select {
		case <-p.done:
		case <-timeout.C:
			return
		}
	}
}

// drain delivers what has been written so far, however slow the writers are,
// and closes the pipes, whoever still holds them.
func (o *output) drain() {
	for _, p := range o.pipes {
		p.finish()
		_ = p.readEnd.Close()
	}
}
