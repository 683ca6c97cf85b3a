//go:build unix

package runner

import (
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/hashing"
)

func TestAWatchersRecordsEndWithAnEviction(t *testing.T) {
	p := newProject(t, `{"name": "a", "cost": 1, "command": ["true"], "inputs": ["p0"]}`)
	p.resident = &resident{
		ctx: t.Context(), scanner: p.scanner(), written: map[string]bool{},
		flights: &flights{ctx: t.Context(), byGate: map[string]*flight{}},
	}
	key, err := hex.DecodeString(p.Run(t.Context(), Options{}).Gates[0].Key)
	check(t, err)
	past := time.Now().Add(-time.Minute)
	check(t, filepath.WalkDir(p.cacheDir, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, past, past) }))
	for range 2 {
		if !p.Run(t.Context(), Options{}).Gates[0].Cached || len(p.resident.shelf.Load().records) == 0 {
			t.Fatal("the pass was not kept")
		}
	}
	other := cas.New(p.cacheDir, 0)
	other.Evict(hashing.Digest(key))
	check(t, other.Close())
	if p.Run(t.Context(), Options{}).Gates[0].Cached {
		t.Error("a pass that another process evicted was a hit")
	}
}
