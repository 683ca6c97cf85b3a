package filelock_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/hyperfixer/hyperfixer/internal/filelock"
)

const pathVariable = "FILELOCK_TEST_PATH"

// TestMain doubles as a child that takes the lock, if given one, says so and
// lives until its stdin closes.
func TestMain(m *testing.M) {
	path, isChild := os.LookupEnv(pathVariable)
	if !isChild {
		os.Exit(m.Run())
	}
	lock, err := filelock.Try(path)
	if err == nil {
		lock.SetOwner(os.Getpid())
	}
	fmt.Println("ready")
	_, _ = io.Copy(io.Discard, os.Stdin)
	if err == nil {
		_ = lock.Release()
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startChild(t *testing.T, path string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), pathVariable+"="+path)
	_, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	_, err = bufio.NewReader(stdout).ReadString('\n')
	check(t, err)
	return cmd
}

func TestALockEndsWithItsProcess(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	check(t, os.WriteFile(path, []byte("a long line from another machine\n"), 0o666))
	child := startChild(t, path)
	if _, err := filelock.Try(path); !errors.Is(err, filelock.ErrHeld) {
		t.Fatalf("got %v", err)
	}
	if owner := filelock.Owner(path); owner != child.Process.Pid {
		t.Errorf("owner %d, want %d", owner, child.Process.Pid)
	}
	check(t, child.Process.Kill())
	lock, err := filelock.Acquire(t.Context(), path)
	check(t, err)
	check(t, lock.Release())
}

func TestAcquireWaitsUntilReleaseOrTheContextEnds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	first, err := filelock.Try(path)
	check(t, err)
	first.SetOwner(42)
	brief, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
	defer cancel()
	if _, err := filelock.Acquire(brief, path); !errors.Is(err, filelock.ErrHeld) || !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	released := make(chan error)
	go func() { released <- errors.Join(first.Release(), first.Release()) }()
	second, err := filelock.Acquire(t.Context(), path)
	check(t, errors.Join(err, <-released))
	if owner := filelock.Owner(path); owner != 0 {
		t.Errorf("the last holder, %d, is still named", owner)
	}
	check(t, second.Release())
}

func TestAMissingFolderIsNotAHeldLock(t *testing.T) {
	_, err := filelock.Acquire(t.Context(), filepath.Join(t.TempDir(), "absent", "lock"))
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
