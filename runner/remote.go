package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/cas/remote"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/runner/internal/observe"
)

// errAsked says that the server has been asked for a task, which is decided
// again once the answer is in the store.
var errAsked = errors.New("the remote cache has been asked")

// remoteCache is a run's use of a server. What it fetches goes into the local
// store, and is a hit only by the store's own rules.
type remoteCache struct {
	*cache
	remoteSettings
	vetter observe.Vetter
	// surveying keeps hashing from starving the requests.
	surveying chan struct{}

	mu     sync.Mutex
	client *remote.Client // made at the first use
	asked  map[*task]bool
	wave   []*task // asked, and not yet decided again

	lookUps, uploads sync.WaitGroup
	complained       sync.Once
	ctx              context.Context
}

// newRemoteCache returns nil if the run uses no server. It does no I/O.
func newRemoteCache(ctx context.Context, c *cache) *remoteCache {
	settings, err := c.run.remoteSettings()
	if c.run.warn(err); settings.URL == nil {
		return nil
	}
	return &remoteCache{
		cache: c, remoteSettings: settings, ctx: ctx, vetter: observe.Vetter{Root: c.run.project.Root},
		surveying: make(chan struct{}, runtime.NumCPU()), asked: map[*task]bool{},
	}
}

// connect is called with the mutex held.
func (s *remoteCache) connect() {
	if s.client == nil {
		s.client = remote.New(s.ctx, s.Options)
	}
}

// complain warns of the first fault.
func (s *remoteCache) complain(err error) {
	if err != nil && !errors.Is(err, remote.ErrMiss) && !errors.Is(err, context.Canceled) && s.ctx.Err() == nil {
		s.complained.Do(func() { s.run.warn(fmt.Errorf("remote cache %s: %w", s.URL.Host, err)) })
	}
}

func (s *remoteCache) inBackground(group *sync.WaitGroup, do func() error) {
	group.Go(func() { s.complain(guard(func() { s.complain(do()) })) })
}

// ask starts a look-up, unless the task has had one, and reports whether it did.
// The task must then be left alone until awaitRemote.
func (s *remoteCache) ask(ctx context.Context, t *task) bool {
	if s == nil {
		return false
	}
	// If the store cannot say whether the key has failed here, it may have.
	if _, err := s.cas.Get(ctx, failureKey(t.key)); err != cas.ErrMiss { //nolint:errorlint // a wrapped miss has a cause
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.asked[t] {
		return false
	}
	s.connect()
	s.asked[t], s.wave = true, append(s.wave, t)
	s.inBackground(&s.lookUps, func() error { return s.fetch(ctx, t) })
	return true
}

// gathers reports whether ready tasks should wait for more to join their wave.
// While every job has work, a round trip for each would only hold that work up.
func (s *remoteCache) gathers(busy bool) bool { return busy && s != nil && len(s.asked) > 0 }

// awaitRemote waits for a wave's look-ups, and decides their tasks again.
func (c *cache) awaitRemote(ctx context.Context, v *view) {
	s := c.server
	if s == nil || len(s.wave) == 0 {
		return
	}
	wave := s.wave
	s.wave = nil
	c.release()
	s.client.AwaitReads(s.lookUps.Wait)
	v.Each(len(wave), func(i int) { wave[i].guarded(func() { c.run.decide(ctx, wave[i]) }) })
}

// share starts the upload of a pass that has just been stored.
func (s *remoteCache) share(t *task, record cas.Record) {
	if s == nil || !s.write {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.connect()
	key, v := t.key, variant{t.observed.thoroughness, t.observed.set, t.final}
	upload := remote.Upload{Label: v.appendTo(nil), Data: record.Data, Blobs: record.Blobs, Lead: v.set}
	s.inBackground(&s.uploads, func() error { return s.client.Publish(key, upload, s.cas) })
}

// finish waits for the uploads.
func (s *remoteCache) finish() {
	if s != nil && s.client != nil {
		s.client.AwaitWrites(s.uploads.Wait)
		s.client.Close()
		s.lookUps.Wait() // only a panic leaves any
	}
}

// distrust keeps the server's passes under a declared key from ever standing
// here. An eviction would not: it is forgotten once the local pass is gone. The
// note is made even without a server, which the next run may have.
func (c *cache) distrust(key hashing.Digest) {
	c.home()
	c.cas.Put(failureKey(key), cas.Record{})
	if c.run.NoCache || c.run.VerifyCache { // the usual ways to prove a pass untrue, so not even a kill may lose it
		c.overdue.Store(true)
	}
}

func failureKey(key hashing.Digest) hashing.Digest {
	return manifest{{label: "failed here", digest: key}}.hash()
}
