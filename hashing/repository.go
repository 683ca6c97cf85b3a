package hashing

import (
	"path/filepath"
	"reflect"
	"sync"

	"github.com/hyperfixer/hyperfixer/internal/git"
)

// repository is what git's own files say of one work tree. It is kept between snapshots.
type repository struct {
	mu       sync.Mutex
	repo     *git.Repo
	excludes *git.Ignore
	stamp    stamp // of its index
	files    *git.Tracked
	// answers is what has been said to be tracked or not, if there is a monitor.
	answers map[string]bool
	// recanted is set once git would say something else than a snapshot was told.
	recanted bool
}

// repositoryScope returns git's view of the top of a work tree.
func (s *Scanner) repositoryScope(repo *git.Repo) *gitScope {
	r := s.repositories.Get(repo.GitDir)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.loadExcludes(repo)
	if r.answers == nil && s.Monitor != nil {
		r.answers = map[string]bool{}
	}
	var current sync.Once
	return &gitScope{ignore: r.excludes, tracks: func(path string) bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		current.Do(r.loadIndex)
		tracked := r.has(path)
		if r.answers != nil {
			r.answers[path] = tracked
		}
		return tracked
	}}
}

func (r *repository) loadExcludes(repo *git.Repo) {
	excludes := repo.Excludes()
	r.recanted = r.recanted || r.repo != nil && !reflect.DeepEqual(excludes, r.excludes)
	r.repo, r.excludes = repo, excludes
}

// loadIndex reads the index if it has changed.
func (r *repository) loadIndex() {
	// git replaces its index by renaming, so a new one has a new stamp.
	now, _ := statPath(filepath.Join(r.repo.GitDir, "index"))
	if r.files != nil && now.stamp == r.stamp {
		return
	}
	files, err := r.repo.Tracked()
	if err != nil {
		files = nil
	}
	r.stamp, r.files = now.stamp, files
	for path, tracked := range r.answers {
		r.recanted = r.recanted || r.has(path) != tracked
	}
}

// has is true of anything if the index cannot be read.
func (r *repository) has(path string) bool { return r.files == nil || r.files.Has(path) }

// gitHolds reports whether git would say again all that earlier snapshots were
// told. Editors have git rewrite its index all the time, to no effect.
func (s *Scanner) gitHolds() bool {
	holds := true
	for _, r := range s.repositories.Clone() {
		holds = r.holds() && holds
	}
	return holds
}

func (r *repository) holds() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.repo == nil {
		return true
	}
	r.loadExcludes(r.repo)
	r.loadIndex()
	if !r.recanted {
		return true
	}
	r.recanted = false
	clear(r.answers)
	return false
}
