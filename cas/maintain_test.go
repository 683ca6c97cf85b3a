package cas

import (
	"testing"
	"time"
)

func wantUsage(t *testing.T, s *Store, records, blobs int) {
	t.Helper()
	usage, err := s.Usage(t.Context())
	if size := sizeOf(t, string(s.root)); err != nil || usage != (Usage{records, blobs, size}) {
		t.Fatalf("got %+v, %v; want %d records, %d blobs and %d bytes", usage, err, records, blobs, size)
	}
}

func TestPruneByAgeCountsHitsAsUse(t *testing.T) {
	dir, day := t.TempDir(), 24*time.Hour
	s := open(t, dir, 0)
	commit(t, s, 1, noise(1, 300<<10))
	commit(t, s, 2, noise(2, 300<<10))
	wantHits(t, later(s, 3*day), 1)
	commit(t, s, 3)
	wantUsage(t, s, 3, 2)

	check(t, s.Prune(t.Context(), 0, time.Now().Add(day)))
	wantHits(t, s, 1, 3)
	wantPlainMisses(t, s, 2)
	wantUsage(t, s, 2, 1)
	if size := sizeOf(t, dir); size > 400<<10 {
		t.Errorf("%d bytes are left", size)
	}
}

func TestCleanSparesAnotherRunsCommit(t *testing.T) {
	dir := t.TempDir()
	running := open(t, dir, 0)
	commit(t, running, 1, noise(1, 300<<10))
	put(t, running, 2, noise(2, 300<<10))
	running.Release()

	check(t, open(t, dir, 0).Clean(t.Context()))
	check(t, running.Commit(t.Context()))
	wantPlainMisses(t, running, 1)
	wantHits(t, running, 2)
	wantUsage(t, running, 1, 1)
}
