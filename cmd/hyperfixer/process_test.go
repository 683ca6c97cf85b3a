//go:build unix

package main_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"
)

func release(ts *testscript.TestScript, names []string) {
	for _, name := range names {
		ts.Check(writeFile(workFile(ts, name+".released"), ""))
	}
}

// signal signals the latest background command and defines "exited" for it.
func signal(ts *testscript.TestScript, args []string) {
	background, number := ts.BackgroundCmds(), unix.SignalNum("SIG"+args[0])
	if len(background) == 0 || number == 0 {
		ts.Fatalf("signal needs a background command and a name such as TERM")
	}
	cmd := background[len(background)-1]
	ts.Check(cmd.Process.Signal(number))
	ts.SetCmd("exited", command(1, func(ts *testscript.TestScript, args []string) {
		checkExit(ts, cmd.ProcessState.ExitCode(), args[0])
	}))
}

// gone may wait, since a hold that nobody released or killed stays.
func gone(ts *testscript.TestScript, names []string) {
	deadline := time.Now().Add(3 * time.Second)
	for _, name := range names {
		pid, err := strconv.Atoi(strings.TrimSpace(ts.ReadFile(workFile(ts, name+".pid"))))
		ts.Check(err)
		for alive(pid) {
			if time.Now().After(deadline) {
				ts.Fatalf("%s (pid %d) is still running", name, pid)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
}

// alive does not count zombies: a container's first process may never reap them.
func alive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !bytes.Contains(stat, []byte(") Z "))
}

// detached is a program that runs its arguments in a new session.
func detached() {
	_, err := syscall.Setsid()
	execArguments(err)
}

// unprivileged is a program that runs its arguments as a user whom file modes
// bind. Under root that is nobody, who is given $WORK first.
func unprivileged() {
	const nobody = 65534
	if os.Geteuid() != 0 {
		execArguments(nil)
	}
	err := filepath.WalkDir(os.Getenv("WORK"), func(path string, _ fs.DirEntry, err error) error {
		var stat syscall.Stat_t
		if err = errors.Join(err, syscall.Lstat(path, &stat)); err != nil || stat.Uid == nobody {
			return err
		}
		return os.Lchown(path, nobody, nobody)
	})
	execArguments(errors.Join(err, syscall.Setgroups(nil), syscall.Setgid(nobody), syscall.Setuid(nobody)))
}

// execArguments becomes the program's arguments, unless preparing for that failed.
func execArguments(prepared error) {
	path, err := exec.LookPath(os.Args[1])
	if err = errors.Join(prepared, err); err == nil {
		err = syscall.Exec(path, os.Args[1:], os.Environ())
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(125) // none of hyperfixer's codes
}
