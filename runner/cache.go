package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/hashing"
)

// commitEvery bounds the work that a killed run loses, and the time spent saving it.
const commitEvery = 2 * time.Second

// cache is a run's use of the store. Its faults are warnings and misses.
type cache struct {
	run       *run
	cas       *cas.Store
	server    *remoteCache          // nil without one
	overdue   atomic.Bool           // the next checkpoint is not to wait
	shelf     atomic.Pointer[shelf] // in a watcher, until a command starts
	home      func()                // makes the directory that holds the store
	committed time.Time
	troubled  sync.Once
}

func newCache(ctx context.Context, r *run) *cache {
	p := r.project
	c := &cache{run: r, cas: cas.New(p.cacheDir, p.Config.CacheMaxSize), committed: time.Now()}
	c.home = sync.OnceFunc(func() {
		if p.cacheHome == "" {
			_ = outDir(p.cacheDir).create()
		} else if p.cacheHome != p.out {
			_ = p.cacheHome.create()
		}
	})
	c.server = newRemoteCache(ctx, c)
	if p.resident != nil && c.server == nil {
		c.shelf.Store(p.resident.shelfFor(c.cas))
	}
	return c
}

func (c *cache) get(ctx context.Context, key hashing.Digest) (cas.Record, bool) {
	shelf := c.shelf.Load()
	if shelf != nil {
		if record, found := shelf.get(key); found {
			return record, true
		}
	}
	record, err := c.cas.Get(ctx, key)
	if c.trouble(ctx, err); err == nil && shelf != nil {
		shelf.put(key, record)
	}
	return record, err == nil
}

func (c *cache) readBlob(ctx context.Context, blob hashing.Digest) ([]byte, error) {
	var data bytes.Buffer
	if err := c.cas.ReadBlob(ctx, blob, &data); err != nil {
		c.trouble(ctx, err)
		return nil, err
	}
	return data.Bytes(), nil
}

// evict forgets what has proved untrue.
func (c *cache) evict(key hashing.Digest) {
	c.home()
	c.cas.Evict(key)
}

func (c *cache) release() { c.cas.Release() }

// checkpoint commits now and then during a long run.
func (c *cache) checkpoint(ctx context.Context) {
	if (c.overdue.Swap(false) || time.Since(c.committed) > commitEvery) && ctx.Err() == nil {
		c.trouble(ctx, c.cas.Commit(ctx))
		c.committed = time.Now()
	}
}

// close commits even after an interrupt: what passed before it is still true.
func (c *cache) close(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	err := c.cas.Commit(ctx)
	c.trouble(ctx, errors.Join(err, c.abandon()))
}

// abandon ends the use of the cache without a commit.
func (c *cache) abandon() error {
	c.server.finish()
	return c.cas.Close()
}

// trouble warns of the first fault. A bare ErrMiss is none.
func (c *cache) trouble(ctx context.Context, err error) {
	if err != nil && err != cas.ErrMiss && ctx.Err() == nil { //nolint:errorlint // a wrapped miss has a cause
		c.troubled.Do(func() { c.run.warn(fmt.Errorf("cache: %w", err)) })
	}
}
