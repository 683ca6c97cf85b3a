package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"slices"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/parsers"
)

// pass is the record of a gate that passed. Its texts and its log hold marks in
// place of the project's path and the environment's values.
type pass struct {
	DurationMs    int64             `json:"durationMs"`
	Findings      []parsers.Finding `json:"findings,omitempty"`
	FindingsTotal int               `json:"findingsTotal,omitempty"`
	OutputTail    string            `json:"outputTail,omitempty"`

	// Each of these is a blob's place among the record's, from 1, or 0 for none.
	Facts   int `json:"facts,omitempty"`
	Log     int `json:"log,omitempty"`
	Outputs int `json:"outputs,omitempty"`

	// LeadsOut is set if a link among the outputs leads elsewhere.
	LeadsOut bool `json:"leadsOut,omitempty"`

	blobs []hashing.Digest
}

// add returns the place of the first of the blobs.
func (p *pass) add(blobs ...hashing.Digest) int {
	p.blobs = append(p.blobs, blobs...)
	return len(p.blobs) - len(blobs) + 1
}

func (p *pass) blob(place int) hashing.Digest { return p.blobs[place-1] }

// pass returns the record under a key, or nil.
func (c *cache) pass(ctx context.Context, key hashing.Digest) *pass {
	record, found := c.get(ctx, key)
	if !found {
		return nil
	}
	return decodePass(record)
}

// decodePass returns nil for a malformed record.
func decodePass(record cas.Record) *pass {
	p := &pass{blobs: record.Blobs}
	if json.Unmarshal(record.Data, p) != nil ||
		min(p.Facts, p.Log, p.Outputs) < 0 || max(p.Facts, p.Log, p.Outputs) > len(p.blobs) {
		return nil
	}
	return p
}

// store keeps the task's pass, with its outputs as a view has them.
func (c *cache) store(t *task, now *view) error {
	if t.result.Log == "" {
		return errors.New("its log could not be written")
	}
	c.home()
	p := &pass{DurationMs: t.result.DurationMs, FindingsTotal: t.result.FindingsTotal}
	if t.Gate.Outputs != nil {
		site := t.site(now)
		_, secrets := c.run.masks(&t.invocation)
		if err := site.CheckForSecrets(secrets); err != nil {
			return err
		}
		// Held leaves the store unlocked, if it was.
		site.Held = func(b []hashing.Digest) map[hashing.Digest]bool { return c.cas.Held(context.Background(), b) }
		blobs, err := site.Save(c.cas.PutBlob)
		if err != nil {
			return err
		}
		p.Outputs, p.LeadsOut = p.add(blobs...), site.LeadsOut()
	}
	blob, err := c.cas.PutBlob(bytes.NewReader(append(t.facts(), now.observedFacts(t.set)...).Encode()))
	p.Facts = p.add(blob)
	set, setErr := c.storeSet(t)
	if p.add(set...); err == nil {
		err = errors.Join(setErr, c.storeOutput(t, p), c.storePassedFiles(t, set))
	}
	var data []byte
	if err == nil {
		data, err = json.Marshal(p)
	}
	if err == nil {
		record := cas.Record{Data: data, Blobs: p.blobs}
		c.cas.Put(t.final, record)
		c.addVariant(t, variant{t.observed.thoroughness, t.observed.set, t.final})
		c.setLastPass(t.Gate, t.key)
		c.server.share(t, record)
	}
	c.trouble(context.Background(), err)
	return nil
}

// storeOutput keeps what the command printed, and gives its log the name that a hit looks for.
func (c *cache) storeOutput(t *task, p *pass) error {
	store, _ := t.env.marks()
	marked := t.result
	marked.Findings = slices.Clone(marked.Findings)
	rewriteTexts(&marked, store)
	p.Findings, p.OutputTail = marked.Findings, marked.OutputTail

	name := path.Base(t.result.Log)
	if name == emptyLog {
		return nil
	}
	file, err := os.Open(c.run.logs.path(name))
	if err != nil {
		return err
	}
	defer file.Close()
	log, pipe := io.Pipe()
	defer log.Close()
	sum := newLogSum()
	go func() {
		w := store.Writer(pipe)
		_, err := io.Copy(w, io.TeeReader(file, sum))
		pipe.CloseWithError(errors.Join(err, w.Flush()))
	}()
	blob, err := c.cas.PutBlob(log)
	if err == nil {
		p.Log, t.result.Log = p.add(blob), c.run.logs.seal(t.result.Log, sealedName(storedLogStem(t.Gate.Name, blob), sum))
	}
	return err
}
