package filelock_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/hyperfixer/hyperfixer/internal/filelock"
)

func TestAChildDoesNotInheritTheLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	lock, err := filelock.Try(path)
	check(t, err)
	locked, err := os.Stat(path)
	check(t, err)
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", startChild(t, "").Process.Pid))
	if len(descriptors) == 0 {
		t.Fatal("cannot see the child's descriptors")
	}
	for _, descriptor := range descriptors {
		if opened, err := os.Stat(descriptor); err == nil && os.SameFile(opened, locked) {
			t.Errorf("the child has the lock file as %s", descriptor)
		}
	}
	check(t, lock.Release())
}
