package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/graph/detect"
	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/checkout"
)

// maxCopyTries bounds the runs of one verification, each of which closes a way out of the copy.
const maxCopyTries = 8

var errLedOut = errors.New("installed packages lead to the working files, so the private copy is set further apart and verified again")

// verifyCopy brings the private copy to the revision, and runs its project.
func (r *run) verifyCopy(ctx context.Context, rev *revision) (verdict *report.Verdict) {
	defer func() {
		if verdict != nil {
			verdict.PrivateCopy = true
		}
	}()
	r.warn(r.project.out.record(report.Unfinished()))
	private, err := checkout.Open(ctx, r.project.repo)
	if err != nil {
		return copyFailure(err)
	}
	defer func() { r.warn(private.Close()) }()
	content := checkout.Content{Head: rev.commit, State: rev.state}
	if r.Staged {
		content.Index, content.Head = rev.index, rev.state.Head
	}
	for try := 1; ; try++ {
		confined := &confinement{private: private}
		verdict = r.runInCopy(ctx, confined, content, rev)
		if !confined.again.Load() || try == maxCopyTries || ctx.Err() != nil {
			return verdict
		}
		r.warn(errLedOut)
	}
}

func (r *run) runInCopy(ctx context.Context, confined *confinement, content checkout.Content, rev *revision) *report.Verdict {
	private := confined.private
	err := private.Update(ctx, content)
	if err != nil {
		return copyFailure(err)
	}
	options := r.Options
	options.OnEvent = r.emit
	if options.Env, err = private.Environment(r.Env); err != nil {
		return copyFailure(err)
	}
	name := report.Content(cmp.Or(rev.commit, report.Staged))
	project, err := r.projectIn(private, name)
	if err != nil {
		return report.Setup(fmt.Errorf("in %s: %s", name, strings.ReplaceAll(err.Error(), private.Top, r.project.top())))
	}
	project.confinement = confined
	there, ran := project.newRun(options), false
	there.admit = func() { ran = true }
	verdict := there.verify(ctx)
	r.warn(project.out.record(verdict)) // the next run here explains its misses by it
	if !ran || !verdict.OK {
		return verdict
	}
	switch modified, err := private.FirstModified(ctx); {
	case err != nil:
		return copyFailure(err)
	case modified != "":
		return report.Setup(fmt.Errorf("a gate rewrote %s, so what passed is not %s: run `hyperfixer run`, and stage what it changes",
			modified, name))
	}
	return verdict
}

func copyFailure(err error) *report.Verdict {
	if errors.Is(err, checkout.ErrNoSubmodule) {
		return report.Setup(err)
	}
	return report.Infrastructure(fmt.Errorf("the private copy: %w", err))
}

// projectIn returns the project as the copy has it: with the content's config,
// state of its own, and the user's cache and logs.
func (r *run) projectIn(private *checkout.Copy, name string) (*Project, error) {
	origin := r.project
	below, _ := paths.Below(origin.top(), origin.Root)
	p := &Project{
		Root: filepath.Join(private.Top, below), repo: git.At(private.Top), origin: origin,
		out: outDir(private.StateDir(origin.Config.Path)), cacheDir: origin.cacheDir, cacheHome: origin.cacheHome,
	}
	if resolved, err := filepath.EvalSymlinks(p.Root); err != nil || resolved != p.Root {
		return nil, fmt.Errorf("there is no folder %s", below)
	}
	path := filepath.Join(p.Root, filepath.Base(origin.Config.Path))
	_, err := os.Lstat(path)
	switch {
	case err == nil:
		p.Config, err = config.Load(path)
	case origin.unloaded != nil:
		err = origin.unloaded
	case origin.Detected != nil:
		if p.Detected, err = detect.Config(p.Root); err == nil {
			p.Config, err = config.Parse(path, p.Detected.Text)
		}
	default:
		r.warn(fmt.Errorf("%s has no %s, so the working tree's is used", name, filepath.Base(path)))
		p.Config, err = config.Parse(path, origin.Config.Source)
	}
	if err != nil {
		return nil, err
	}
	return p, p.out.create()
}

// shown is the project whose paths the user knows.
func (p *Project) shown() *Project { return cmp.Or(p.origin, p) }
