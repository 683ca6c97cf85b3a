package runner

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/memo"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/observe"
)

const setSuffix = ".set"

// sets is the folder of the observed inputs that the verdict refers to. With
// them `hint` needs no store, and a hit no blob.
type sets struct {
	dir      string
	readOnly bool
	written  memo.Table[hashing.Digest, bool]
	grew     atomic.Bool
}

func newSets(p *Project) *sets { return &sets{dir: p.out.join(setsName)} }

func setName(digest hashing.Digest) string { return digest.String()[:24] }

// get returns nil if the set is missing or damaged.
func (s *sets) get(name string) observe.Set {
	data, err := os.ReadFile(filepath.Join(s.dir, filepath.Base(name)+setSuffix))
	if err != nil || setName(hashing.Sum(data)) != name {
		return nil
	}
	return data
}

// put returns the set's digest, or zero for an empty set. If it cannot be
// written, the verdict will count as stale.
func (s *sets) put(set observe.Set) hashing.Digest {
	if len(set) == 0 {
		return hashing.Digest{}
	}
	digest := hashing.Sum(set)
	s.written.Get(digest, func() bool {
		if s.readOnly || s.get(setName(digest)) != nil {
			return false
		}
		s.grew.Store(true)
		// Its name checks its content, so it needs no temporary file for a kill to leave.
		return os.MkdirAll(s.dir, 0o777) == nil && os.WriteFile(filepath.Join(s.dir, setName(digest)+setSuffix), set, 0o666) == nil
	})
	return digest
}

// keepOnly removes the sets of earlier runs, if this one has added any.
func (s *sets) keepOnly(results []report.Result) {
	if !s.grew.Load() {
		return
	}
	wanted := map[string]bool{}
	for _, result := range results {
		name, _, _ := strings.Cut(result.Observation, ":")
		wanted[name] = true
	}
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if name, ours := strings.CutSuffix(entry.Name(), setSuffix); ours && !wanted[name] {
			_ = os.Remove(filepath.Join(s.dir, entry.Name()))
		}
	}
}

// hold reports whether all that the results' gates were seen to read is as it was.
func (s *sets) hold(v *view, results []report.Result) bool {
	var checked memo.Table[string, bool]
	var changed atomic.Bool
	v.Each(len(results), func(i int) {
		if observation := results[i].Observation; observation != "" && !checked.Get(observation, func() bool {
			name, state, _ := strings.Cut(observation, ":")
			set := s.get(name)
			return set != nil && setName(v.survey.Digest(set)) == state
		}) {
			changed.Store(true)
		}
	})
	return !changed.Load()
}
