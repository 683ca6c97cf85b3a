package cas

import (
	"os"
	"testing"
	"time"
)

func TestAnEvictionNeedsNoCommit(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, 0)
	commit(t, s, 1)
	s.Evict(key(1))
	wantPlainMisses(t, open(t, dir, 0), 1)
	commit(t, open(t, dir, 0), 1)
	wantHits(t, open(t, dir, 0), 1)
}

func TestAnEvictionOutlivesADatabaseThatLosesIt(t *testing.T) {
	s := open(t, t.TempDir(), 0)
	commit(t, s, 1)
	commit(t, s, 2)
	backup := clone(t, s.root.db())
	for range 2 {
		s.Evict(key(1))
		check(t, s.Commit(t.Context()))
	}
	check(t, os.RemoveAll(s.root.db()))
	check(t, os.Rename(backup, s.root.db()))
	wantPlainMisses(t, s, 1)
	wantHits(t, s, 2)
}

func TestAnEvictionThatCannotBeMarkedEmptiesTheStore(t *testing.T) {
	for name, end := range map[string]func(*Store) error{
		"Commit": func(s *Store) error { return s.Commit(t.Context()) },
		"Close":  (*Store).Close,
	} {
		dir := t.TempDir()
		s := open(t, dir, 0)
		commit(t, s, 1)
		check(t, os.WriteFile(s.root.evicted(), nil, 0o666))
		s.Evict(key(1))
		wantPlainMisses(t, s, 1)
		if end(s) == nil {
			t.Errorf("%s gave no warning", name)
		}
		wantPlainMisses(t, open(t, dir, 0), 1)
	}
}

func TestTombstonesDoNotPileUp(t *testing.T) {
	s := open(t, t.TempDir(), 0)
	commit(t, s, 1)
	commit(t, s, 2)
	want := func(count int) {
		t.Helper()
		if left := files(t, s.root.evicted()); len(left) != count {
			t.Fatalf("want %d tombstones, got %v", count, left)
		}
	}
	s.Evict(key(1))
	s.Evict(key(99))
	check(t, s.Commit(t.Context()))
	want(1)
	s.Evict(key(2))
	check(t, s.Close())
	later(s, leftoverAge+time.Hour)
	commit(t, s, 3)
	want(1) // record 2 has only now been deleted
	commit(t, s, 4)
	want(0)
	wantPlainMisses(t, s, 1, 2)
}
