//go:build unix

package process

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// busyPatience bounds the retries of a freshly written executable, which stays
// busy while a concurrent fork holds a copy of its writer's descriptor.
const busyPatience = time.Second

// start starts c as the leader of a new session and process group. In a mere
// background group, a prompt on the terminal would suspend it until its timeout.
func start(c Command, out *output) (*tree, error) {
	stdin, err := syscall.Open(os.DevNull, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", os.DevNull, err)
	}
	defer func() { _ = syscall.Close(stdin) }()

	env, mark := markedEnv(c.Env)
	pid, err := spawn(c.Path, c.Args, &syscall.ProcAttr{
		Dir:   c.Dir,
		Env:   env,
		Files: []uintptr{uintptr(stdin), out.stdout.writeEnd.Fd(), out.stderr.writeEnd.Fd()},
		Sys:   processAttributes(),
	})
	if err != nil {
		return nil, explain(c, err)
	}
	return newTree(group{leader: pid}, mark, out), nil
}

// spawn forks from the calling thread. Like a shell, it hands a script without
// a "#!" line to sh.
func spawn(path string, args []string, attr *syscall.ProcAttr) (pid int, err error) {
	poll(busyPatience, func() bool {
		pid, err = syscall.ForkExec(path, args, attr)
		return !errors.Is(err, syscall.ETXTBSY)
	})
	if errors.Is(err, syscall.ENOEXEC) && isBareScript(firstLine(path)) {
		return syscall.ForkExec("/bin/sh", append([]string{"sh", path}, args[1:]...), attr)
	}
	return pid, err
}

// isBareScript tells a script that names no interpreter from a binary for
// another machine, and from a script whose "#!" is hidden by a BOM.
func isBareScript(line []byte) bool {
	return bytes.IndexByte(line, 0) < 0 && !bytes.HasPrefix(bytes.TrimPrefix(line, []byte("\ufeff")), []byte("#!"))
}

// explain names what is at fault, since the kernel's error is the same for the
// directory, the program and its interpreter.
func explain(c Command, err error) error {
	if c.Dir != "" {
		if info, statErr := os.Stat(c.Dir); statErr != nil || !info.IsDir() {
			return fmt.Errorf("working directory %s is missing or not a directory", c.Dir)
		}
	}
	line := firstLine(c.Path)
	if interpreter, ok := bytes.CutPrefix(line, []byte("#!")); ok && errors.Is(err, fs.ErrNotExist) {
		if bytes.HasSuffix(interpreter, []byte("\r")) {
			return fmt.Errorf("%s: interpreter %q not found: the script has CRLF line ends", c.Path, interpreter)
		}
		return fmt.Errorf("%s: interpreter %q not found", c.Path, interpreter)
	}
	if bytes.HasPrefix(line, []byte("\ufeff#!")) {
		return fmt.Errorf(`%s: a byte order mark precedes "#!": %w`, c.Path, err)
	}
	return fmt.Errorf("%s: %w", c.Path, err)
}

// firstLine returns as much of a file's first line as the kernel looks at.
func firstLine(path string) []byte {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	head := make([]byte, 256)
	n, _ := file.Read(head)
	line, _, _ := bytes.Cut(head[:n], []byte("\n"))
	return line
}
