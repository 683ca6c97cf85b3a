package cas

import (
	"io"
	"os"
	"testing"

	"github.com/hyperfixer/hyperfixer/hashing"
)

func TestHeldVouchesUntilABlobIsLost(t *testing.T) {
	s := open(t, t.TempDir(), 0)
	stored := noise(1, 100)
	commit(t, s, 1, stored)
	blobs := []hashing.Digest{hashing.Sum(stored), hashing.Sum(noise(2, 100))}
	if held := s.Held(t.Context(), blobs); len(held) != 1 || !held[blobs[0]] || s.session != nil {
		t.Fatalf("held %v; still locked: %t", held, s.session != nil)
	}
	check(t, os.RemoveAll(s.root.blobs()))
	if s.ReadBlob(t.Context(), blobs[0], io.Discard) == nil || len(s.Held(t.Context(), blobs)) > 0 {
		t.Fatal("a lost blob is still vouched for")
	}
}
