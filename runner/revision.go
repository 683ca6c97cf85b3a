package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/report"
)

// LoadFor is Load for a run with these options. Staged content or a commit has
// its own config, so the working tree's may then be broken or gone; such a
// project serves for that run alone.
func LoadFor(at Location, options Options) (*Project, error) {
	p, cause := Load(at)
	if cause == nil || !options.verifiesRevision() {
		return p, cause
	}
	path, _, _ := at.findConfig()
	if path == "" {
		return nil, cause
	}
	cfg := &config.Config{Path: path, OutDir: config.DefaultOutDir}
	p, err := at.project(cfg)
	if errors.Is(err, fs.ErrNotExist) {
		// The project is on another branch, and no folder may be made for it here.
		root := paths.Resolved(filepath.Dir(path))
		if repo := git.Find(root); repo != nil {
			out := outDir(filepath.Join(repo.GitDir, config.DefaultOutDir))
			p, err = &Project{Root: root, Config: cfg, repo: repo, out: out, cacheHome: out, cacheDir: out.join(cacheName)}, nil
		}
	}
	if err != nil {
		return nil, cause
	}
	p.unloaded = cause
	return p, nil
}

func (o *Options) verifiesRevision() bool { return o.Staged || o.Rev != "" }

// revision is staged content or a commit, beside the working tree.
type revision struct {
	index string
	// commit is "" for staged content.
	commit string
	state  *git.State
	// inPlace is set if the working tree holds the same content.
	inPlace bool
}

func (r *run) checkRevisionOptions() error {
	switch {
	case r.Staged && r.Rev != "":
		return errors.New("--staged and --rev exclude each other")
	case r.Fix:
		return errors.New("fix changes the working tree, so it takes neither --staged nor --rev: fix, stage, then run")
	case r.Rev != "" && r.Changed && r.Since == "":
		return errors.New("a commit has no uncommitted changes: use --since with --rev, in place of --changed")
	case r.project.repo == nil:
		return errors.New("--staged and --rev need a git repository")
	}
	return nil
}

// verifyRevision verifies in place if it can, and else in the private copy.
func (r *run) verifyRevision(ctx context.Context) *report.Verdict {
	if err := r.checkRevisionOptions(); err != nil {
		return report.Setup(err)
	}
	started := time.Now()
	inspect := sync.OnceValues(func() (*revision, error) { return r.inspect(ctx) })
	verdict := r.verifyInPlace(ctx, inspect)
	rev, err := inspect()
	if err == nil && verdict == nil {
		verdict = r.verifyCopy(ctx, rev)
	}
	switch {
	case ctx.Err() != nil && (verdict == nil || verdict.OK || len(verdict.Gates) == 0):
		return report.New(report.Run{Interrupted: true, Started: started})
	case err != nil:
		return report.Setup(err)
	}
	verdict.Covers, verdict.DurationMs = cmp.Or(rev.commit, report.Staged), time.Since(started).Milliseconds()
	return verdict
}

// inspect compares the revision with the working tree. It starts one git, and a
// second only to look up a commit that is not HEAD by name.
func (r *run) inspect(ctx context.Context) (rev *revision, err error) {
	repo := r.project.repo
	rev = &revision{index: repo.StagedIndex(r.Env)}
	hidden := make(chan bool, 1)
	go func(index string) { hidden <- repo.HidesEdits(index) }(rev.index)
	if rev.state, err = repo.State(ctx, rev.index); err != nil {
		return nil, err
	}
	rev.inPlace = rev.state.Clean() && !<-hidden
	switch head := rev.state.Head; {
	case r.Staged && len(rev.state.Conflicts) > 0:
		return nil, fmt.Errorf("%s has an unresolved conflict: resolve it, and stage the result", rev.state.Conflicts[0])
	case r.Staged:
		return rev, nil
	case head != "" && (r.Rev == "HEAD" || r.Rev == head):
		rev.commit = head
	default:
		if rev.commit, err = repo.Commit(ctx, r.Rev); err != nil {
			return nil, wrap("--rev", err)
		}
	}
	rev.inPlace = rev.inPlace && rev.commit == rev.state.Head && len(rev.state.Staged) == 0
	return rev, nil
}

// heldSince reports whether the working tree has held the revision all along.
func (rev *revision) heldSince(ctx context.Context, repo *git.Repo, moment time.Time) bool {
	written := make(chan bool, 1)
	go func() { written <- repo.HidesEdits(rev.index) || repo.WrittenSince(rev.index, moment) }()
	now, err := repo.State(ctx, rev.index)
	return err == nil && now.Clean() && now.Head == rev.state.Head && slices.Equal(now.Staged, rev.state.Staged) && !<-written
}

// configIsCurrent is false if the file was edited after Load, as while the run waited for another.
func (p *Project) configIsCurrent() bool {
	source, err := os.ReadFile(p.Config.Path)
	if p.Detected != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return p.unloaded == nil && err == nil && slices.Equal(source, p.Config.Source)
}
