package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/parsers"
	"github.com/hyperfixer/hyperfixer/report"
)

// commitEvery bounds the work that a killed run loses, and the time spent saving it.
const commitEvery = 2 * time.Second

// pass is the record of a gate that passed. Its texts hold marks in place of the
// project's path and the environment's values. Its only blob, if any, is the log.
type pass struct {
	DurationMs    int64             `json:"durationMs"`
	Findings      []parsers.Finding `json:"findings,omitempty"`
	FindingsTotal int               `json:"findingsTotal,omitempty"`
	OutputTail    string            `json:"outputTail,omitempty"`
}

// cache keeps passes in the store. Its faults are warnings and misses.
type cache struct {
	run       *run
	cas       *cas.Store
	home      func()
	committed time.Time
	troubled  sync.Once
}

func newCache(r *run) *cache {
	p := r.project
	c := &cache{run: r, cas: cas.New(p.cacheDir, p.Config.CacheMaxSize), committed: time.Now()}
	c.home = sync.OnceFunc(func() {
		if p.cacheHome == "" {
			_ = outDir(p.cacheDir).create()
		} else if p.cacheHome != p.out {
			_ = p.cacheHome.create()
		}
	})
	return c
}

// recall settles the task if the cache holds a pass for it.
func (c *cache) recall(ctx context.Context, t *task) {
	if c.run.NoCache || t.settled() || t.uncacheable != nil {
		return
	}
	record, err := c.cas.Get(ctx, t.key)
	var p pass
	if err == nil {
		err = json.Unmarshal(record.Data, &p)
	}
	if err != nil || p.DurationMs > t.Gate.Timeout.Milliseconds() {
		c.trouble(ctx, err)
		return
	}
	result := outcome(t.Gate, report.CacheHit, "")
	if result.Log, err = c.restoreLog(ctx, t, record.Blobs); errors.Is(err, cas.ErrMiss) {
		c.trouble(ctx, err)
		return
	}
	c.run.warn(err)
	result.Cached, result.Key, result.ExitCode = true, t.key.String(), new(0)
	result.Findings, result.FindingsTotal, result.OutputTail = p.Findings, p.FindingsTotal, p.OutputTail
	if len(record.Blobs) > 0 {
		_, restore := t.env.marks()
		rewriteTexts(result, restore)
	}
	t.result = *result
}

func (c *cache) restoreLog(ctx context.Context, t *task, blobs []hashing.Digest) (string, error) {
	logs := c.run.logs
	if len(blobs) == 0 {
		return logs.create(t.Gate.Name).close()
	}
	name := storedLogName(t.Gate.Name, blobs[0])
	if logs.present()[name] {
		return logs.display(name), nil
	}
	log := logs.create(t.Gate.Name)
	_, restore := t.env.marks()
	w := restore.Writer(log)
	if err := errors.Join(c.cas.ReadBlob(ctx, blobs[0], w), w.Flush()); err != nil {
		log.discard()
		return "", err
	}
	shown, err := log.close()
	if err != nil {
		return "", err
	}
	return logs.seal(shown, name), nil
}

// store keeps the task's pass, and gives its log the name that a hit looks for.
func (c *cache) store(t *task) {
	if t.result.Log == "" {
		return // the log could not be written, which has been reported
	}
	c.home()
	result := t.result
	var record cas.Record
	var err error
	if name := path.Base(result.Log); name != emptyLog {
		store, _ := t.env.marks()
		result.Findings = slices.Clone(result.Findings)
		rewriteTexts(&result, store)
		var blob hashing.Digest
		if blob, err = c.storeLog(t, name); err == nil {
			record.Blobs = []hashing.Digest{blob}
			t.result.Log = c.run.logs.seal(result.Log, storedLogName(t.Gate.Name, blob))
		}
	}
	if err == nil {
		record.Data, err = json.Marshal(pass{result.DurationMs, result.Findings, result.FindingsTotal, result.OutputTail})
	}
	if err == nil {
		c.cas.Put(t.key, record)
	}
	c.trouble(context.Background(), err)
}

func (c *cache) storeLog(t *task, name string) (hashing.Digest, error) {
	file, err := os.Open(c.run.logs.path(name))
	if err != nil {
		return hashing.Digest{}, err
	}
	defer file.Close()
	marked, pipe := io.Pipe()
	defer marked.Close()
	go func() {
		store, _ := t.env.marks()
		w := store.Writer(pipe)
		_, err := io.Copy(w, file)
		pipe.CloseWithError(errors.Join(err, w.Flush()))
	}()
	return c.cas.PutBlob(marked)
}

// evict forgets a pass that has proved untrue.
func (c *cache) evict(t *task) {
	c.home()
	c.cas.Evict(t.key)
}

func (c *cache) release() { c.cas.Release() }

// checkpoint commits now and then during a long run.
func (c *cache) checkpoint(ctx context.Context) {
	if time.Since(c.committed) > commitEvery && ctx.Err() == nil {
		c.trouble(ctx, c.cas.Commit(ctx))
		c.committed = time.Now()
	}
}

// close commits even after an interrupt: what passed before it is still true.
func (c *cache) close(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	c.trouble(ctx, errors.Join(c.cas.Commit(ctx), c.cas.Close()))
}

// trouble warns of the first fault. A bare ErrMiss is none.
func (c *cache) trouble(ctx context.Context, err error) {
	if err != nil && err != cas.ErrMiss && ctx.Err() == nil { //nolint:errorlint // a wrapped miss has a cause
		c.troubled.Do(func() { c.run.warn(fmt.Errorf("cache: %w", err)) })
	}
}
