// Package process finds and runs commands, and leaves none of their processes behind.
package process

import (
	"context"
	"io"
	"time"
)

const (
	// stopGrace separates the request to terminate from the kill.
	stopGrace = 5 * time.Second
	// killPatience bounds the wait for a process that cannot be killed: one
	// of another user, or one stuck in the kernel.
	killPatience = 2 * time.Second
	// outputLinger lets a filter that outlives the command, as in
	// `tool > >(tee log)`, finish writing.
	outputLinger = 250 * time.Millisecond
	// detachLinger lets a daemon that was just forked leave the group.
	detachLinger = 50 * time.Millisecond
)

// Command is a program to run. It gets no stdin and no terminal.
type Command struct {
	Path string   // the executable, as LookPath returns it
	Args []string // the whole command line, starting with the program's name
	Dir  string
	Env  []string // the whole environment; the last value of a name wins

	// Stdout and Stderr are written from one goroutine each, or from a single
	// one if they are equal, and never after Run returns. Nil discards. A
	// writer's errors are its own to remember: the command runs on.
	Stdout, Stderr io.Writer

	// PrepareThread, if set, is called on the thread that will start the
	// command, which inherits what it changes. The thread ends with the command.
	PrepareThread func()
}

// Exit says how a command ended.
type Exit struct {
	Code    int    // -1 if the process did not exit by itself
	Signal  string // the signal that killed it, such as "SIGSEGV", or ""
	Stopped bool   // the context ended first, so Code says nothing of success
}

// Run runs c to its end. It returns an error only if c cannot start.
//
// When ctx ends, the command and its descendants are asked to terminate, and
// killed 5 s later. After a normal exit, what remains of its process group is
// killed, while daemons that left the group live on.
func Run(ctx context.Context, c Command) (Exit, error) {
	return run(ctx, c, stopGrace)
}

func run(ctx context.Context, c Command, grace time.Duration) (Exit, error) {
	if ctx.Err() != nil {
		return Exit{Code: -1, Stopped: true}, nil
	}
	if len(c.Args) == 0 {
		c.Args = []string{c.Path}
	}
	out, err := openOutput(c.Stdout, c.Stderr)
	if err != nil {
		return Exit{}, err
	}
	defer out.drain()

	tree, exited, err := launch(c, out)
	if err != nil {
		return Exit{}, err
	}
	defer tree.release()

	select {
	case exit := <-exited:
		if ctx.Err() != nil {
			stop(tree, grace)
			exit.Stopped = true
			return exit, nil
		}
		out.awaitEnd(outputLinger)
		if !poll(detachLinger, tree.groupEmpty) {
			tree.killGroup()
		}
		return exit, nil
	case <-ctx.Done():
	}

	stop(tree, grace)
	exit := Exit{Code: -1}
	select {
	case exit = <-exited:
	case <-time.After(killPatience):
	}
	exit.Stopped = true
	return exit, nil
}

// launch starts c and reports its end on the channel.
func launch(c Command, out *output) (*tree, <-chan Exit, error) {
	var started *tree
	failed, exited := make(chan error, 1), make(chan Exit, 1)
	// Linux sends the parent-death signal when the starting thread ends, so
	// no other goroutine may take this one while the child lives.
	OnDisposableThread(func() {
		if c.PrepareThread != nil {
			c.PrepareThread()
		}
		var err error
		started, err = start(c, out)
		out.closeWriteEnds()
		failed <- err
		if err == nil {
			exited <- started.wait()
		}
	})
	err := <-failed
	return started, exited, err
}

// stop ends every process of the tree.
func stop(t *tree, grace time.Duration) {
	t.terminate()
	if poll(grace, t.gone) {
		return
	}
	// Again and again, since a process may fork while the others are killed.
	poll(killPatience, func() bool {
		t.kill()
		return t.gone()
	})
}

// poll reports whether done came true within limit.
func poll(limit time.Duration, done func() bool) bool {
	deadline := time.Now().Add(limit)
	for pause := time.Millisecond; !done(); pause = min(2*pause, 50*time.Millisecond) {
		left := time.Until(deadline)
		if left <= 0 {
			return false
		}
		time.Sleep(min(pause, left))
	}
	return true
}
