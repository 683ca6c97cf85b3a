package runner

import (
	"cmp"
	"context"
	"time"

	"github.com/hyperfixer/hyperfixer/cas"
)

// CacheInfo says where a project's cache is and what it holds.
type CacheInfo struct {
	Dir string `json:"dir"`
	cas.Usage
	MaxSize int64 `json:"maxSize"`
}

// Pruning says what PruneCache keeps.
type Pruning struct {
	// MaxSize is in bytes; by default the config's cache.maxSize.
	MaxSize int64
	// UsedSince, unless zero, drops the records that were last used before it.
	UsedSince time.Time
}

// CacheInfo measures the cache. Like PruneCache and CleanCache, it is safe
// beside a run in progress.
func (p *Project) CacheInfo(ctx context.Context) (CacheInfo, error) {
	usage, err := cas.New(p.cacheDir, 0).Usage(ctx)
	return CacheInfo{Dir: p.cacheDir, Usage: usage, MaxSize: p.Config.CacheMaxSize}, err
}

// PruneCache drops the least recently used passes.
func (p *Project) PruneCache(ctx context.Context, keep Pruning) error {
	return cas.New(p.cacheDir, 0).Prune(ctx, cmp.Or(keep.MaxSize, p.Config.CacheMaxSize), keep.UsedSince)
}

// CleanCache drops every pass, and leaves the other files of the cache directory.
func (p *Project) CleanCache(ctx context.Context) error { return cas.New(p.cacheDir, 0).Clean(ctx) }
