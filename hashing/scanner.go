// Package hashing says what is on disk: it matches patterns against the file
// tree and reduces what they select to BLAKE3 Merkle trees.
//
// A Scanner remembers digests between runs in a stat index. A Snapshot is one
// lazy view of the disk, in which every file is looked at no more than once,
// however many trees hold it.
package hashing

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/memo"
	"golang.org/x/sync/errgroup"
)

// Options places a Scanner. Its paths are absolute and hold no links.
type Options struct {
	// Root is the project's directory.
	Root string
	// Repo is the repository that holds Root, if there is one.
	Repo *git.Repo
	// Index is the file that keeps the stat index.
	Index string
	// Private lists directories that wildcards do not enter.
	Private []string
	// Monitor is optional, and must be set before the first snapshot.
	Monitor Monitor
}

// Scanner takes snapshots of one project. It is safe for concurrent use.
type Scanner struct {
	Options
	top          string // the repository's top, or else Root
	index        func() *index
	workers      errgroup.Group
	repositories memo.Slots[string, repository]
	succession   succession
	reads        atomic.Int64
	entryLimit   int64
	// restamp lets tests stand in for a filesystem with a coarse clock.
	restamp func(*stamp)
}

// NewScanner returns a Scanner and starts to load its index.
func NewScanner(options Options) *Scanner {
	s := &Scanner{Options: options, top: options.Root, entryLimit: maxEntries}
	if options.Repo != nil {
		s.top = options.Repo.Top
	}
	s.index = sync.OnceValue(func() *index { return loadIndex(options.Index) })
	// Twice the cores, because a worker keeps its place while it waits for others.
	s.workers.SetLimit(2 * runtime.GOMAXPROCS(0))
	go s.index()
	return s
}

// Save writes what the snapshots have learnt to the stat index.
func (s *Scanner) Save() error {
	s.index().absorb(s.Each)
	return s.index().save()
}

// Reads counts the files whose content had to be read.
func (s *Scanner) Reads() int { return int(s.reads.Load()) }

// Each calls do with every number below n, in parallel while workers are idle.
// The caller works too, so calls may nest to any depth.
func (s *Scanner) Each(n int, do func(i int)) {
	if n <= 1 {
		if n == 1 {
			do(0)
		}
		return
	}
	var job struct {
		next     atomic.Int64
		pending  sync.WaitGroup
		work     func() error
		panicked atomic.Pointer[string]
	}
	job.pending.Add(n)
	one := func(i int) {
		defer job.pending.Done()
		defer func() {
			if cause := recover(); cause != nil {
				job.panicked.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
			}
		}()
		do(i)
	}
	job.work = func() error {
		for i := int(job.next.Add(1)); i <= n; i = int(job.next.Add(1)) {
			if i < n {
				s.workers.TryGo(job.work)
			}
			one(i - 1)
		}
		return nil
	}
	_ = job.work()
	job.pending.Wait()
	if cause := job.panicked.Load(); cause != nil {
		panic(*cause) // where the caller can recover it
	}
}
