//go:build integration

package main_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// TestFaultFullDisk puts the project on a small tmpfs, and leaves it little or no room.
func TestFaultFullDisk(t *testing.T) {
	t.Parallel()
	dependOnSources(t)
	const rounds, allRounds = 20, 300
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=24m"); err != nil {
		t.Logf("no tmpfs can be mounted (%v), so a limit on file size stands in for it", err)
		s := newFaultSite(t, disk, 1)
		s.starve(faultCount(rounds, allRounds), s.limitFileSize)
		return
	}
	t.Cleanup(func() {
		if err := syscall.Unmount(disk, syscall.MNT_DETACH); err != nil {
			t.Error(err)
		}
	})
	s := newFaultSite(t, filepath.Join(disk, "project"), 1)
	ballast := filepath.Join(disk, "ballast")
	s.starve(faultCount(rounds, allRounds), func() func() {
		var usage syscall.Statfs_t
		s.must(syscall.Statfs(disk, &usage))
		spare := s.random.Int64N(1 << s.random.IntN(10))
		s.must(os.WriteFile(ballast, make([]byte, max(0, int64(usage.Bavail)-spare)*usage.Bsize), 0o666))
		return func() { s.must(os.Remove(ballast)) }
	})
}
