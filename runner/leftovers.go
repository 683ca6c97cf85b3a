package runner

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/atomicfile"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/runner/internal/outputs"
)

// Outputs are restored under their own names, since a rename for each would
// cost half as much again. So a note lies in the out dir while that lasts: the
// digest of their listing, then the gate's directory.
const restoreNotePrefix = "restoring."

// restore puts a hit's outputs in place.
func (c *cache) restore(ctx context.Context, t *task, h *hit) error {
	p, listing := c.run.project, h.blob(h.Outputs)
	dir, _ := paths.Below(p.Root, t.dir)
	note := atomicfile.TempName(p.out.join(restoreNotePrefix + logStem(t.Gate.Name)))
	defer os.Remove(note)
	if err := p.out.create(); err != nil { // a gate may have cleaned the tree
		return err
	}
	if err := os.WriteFile(note, append(listing[:], dir...), 0o666); err != nil {
		return err
	}
	return h.restoration.Apply(c.blobReader(ctx))
}

func (c *cache) blobReader(ctx context.Context) func(hashing.Digest, io.Writer) error {
	return func(blob hashing.Digest, w io.Writer) error { return c.cas.ReadBlob(ctx, blob, w) }
}

// sweep removes what killed runs have left: temporary files in the out dir, and
// outputs cut short, which an incremental build would take for finished.
func (r *run) sweep(ctx context.Context) {
	out := r.project.out
	entries, _ := os.ReadDir(string(out))
	for _, entry := range entries {
		name := entry.Name()
		if !atomicfile.IsTemp(name) {
			continue
		}
		if strings.HasPrefix(name, restoreNotePrefix) {
			r.warn(r.cache.removeTorn(context.WithoutCancel(ctx), out.join(name)))
		}
		_ = os.Remove(out.join(name))
	}
}

func (c *cache) removeTorn(ctx context.Context, notePath string) error {
	var digest hashing.Digest
	note, _ := os.ReadFile(notePath)
	if copy(digest[:], note) < len(digest) {
		return nil // no output had been touched
	}
	listing, _ := c.readBlob(ctx, digest) // without it, nothing tells a torn file from the user's
	defer c.run.views.expire()
	return wrap("cannot clean up after a killed restore",
		outputs.RemoveTorn(c.run.project.Root, string(note[len(digest):]), listing, c.blobReader(ctx)))
}
