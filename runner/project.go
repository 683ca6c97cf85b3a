// Package runner is hyperfixer's engine and its Go API. Load a project, then
// Run its gates or ask for its Last verdict.
//
// The package prints nothing, never exits and never changes directory.
package runner

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/graph/detect"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/report"
)

// Location says where a project and its state are. The zero Location is the
// project around the current directory.
type Location struct {
	// Dir stands for the current directory. The other paths are relative to it.
	Dir string
	// Config is the config file. By default it is looked for from Dir upwards,
	// and where there is none the gates are detected.
	Config string
	// OutDir overrides the config's outDir.
	OutDir string
	// CacheDir overrides "cache" in the out dir.
	CacheDir string
}

// Project is a config and the places of its state. It is safe for concurrent
// use, though runs exclude each other.
type Project struct {
	// Root is the config's directory, absolute and without links.
	Root   string
	Config *config.Config
	// Detected is set if there is no config file, and Config is what init would write.
	Detected *detect.Draft

	at       Location  // with an absolute Dir
	resident *resident // set in a watcher
	repo     *git.Repo
	out      outDir
	cacheDir string
	// cacheHome is the out dir that holds the cache, if one does.
	cacheHome outDir
	// origin is the user's project, if this is its private copy.
	origin      *Project
	confinement *confinement
	// unloaded says why Config has no gates; see LoadFor.
	unloaded error
}

// Load finds and reads a project's config. It writes nothing.
func Load(at Location) (*Project, error) {
	path, draft, err := at.findConfig()
	if err != nil {
		return nil, err
	}
	var cfg *config.Config
	if draft == nil {
		cfg, err = config.Load(path)
	} else {
		cfg, err = config.Parse(path, draft.Text)
	}
	if err != nil {
		return nil, err
	}
	p, err := at.project(cfg)
	if err == nil {
		p.Detected = draft
	}
	return p, err
}

// Reject returns the red verdict for a project that did not load. It replaces
// the last verdict, if there is one where a default config would keep it.
func Reject(at Location, cause error) *report.Verdict {
	verdict := report.Setup(cause)
	if path, _, _ := at.findConfig(); path != "" {
		if p, err := at.project(&config.Config{Path: path, OutDir: config.DefaultOutDir}); err == nil {
			p.out.supersede(verdict)
		}
	}
	return verdict
}

// findConfig returns the config's path. Where there is no such file, it returns
// where init would write one, even with an error, and the draft of it.
func (at Location) findConfig() (path string, draft *detect.Draft, err error) {
	if at.Config != "" {
		path, err = at.absolute(at.Config)
		return path, nil, err
	}
	dir := cmp.Or(at.Dir, ".")
	path, missing := config.Find(dir)
	if !errors.Is(missing, config.ErrNotFound) {
		return path, nil, missing
	}
	root, draft, err := detect.Around(dir)
	if root != "" {
		path = filepath.Join(root, config.FileName)
	}
	if err == nil && draft.Empty() {
		err = fmt.Errorf("%w, and no tools to run were detected; `hyperfixer init` writes a template to fill in", missing)
	}
	return path, draft, err
}

func (at Location) absolute(path string) (string, error) {
	return filepath.Abs(paths.From(at.Dir, path))
}

func (at Location) project(cfg *config.Config) (*Project, error) {
	root, err := filepath.EvalSymlinks(filepath.Dir(cfg.Path))
	if err != nil {
		return nil, fmt.Errorf("locate the project: %w", err)
	}
	p := &Project{Root: root, Config: cfg, repo: git.Find(root), at: at}
	if p.at.Dir, err = filepath.Abs(at.Dir); err != nil {
		return nil, err
	}
	out := paths.From(root, cfg.OutDir)
	if at.OutDir != "" {
		if out, err = at.absolute(at.OutDir); err != nil {
			return nil, err
		}
	}
	p.out = outDir(paths.Resolved(out))
	if paths.Within(string(p.out), root) {
		return nil, fmt.Errorf("the out dir %s holds the project: choose a folder of its own", out)
	}
	if at.CacheDir != "" {
		dir, err := at.absolute(at.CacheDir)
		p.cacheDir = paths.Resolved(dir)
		return p, err
	}
	p.cacheHome = p.mainOutDir()
	p.cacheDir = p.cacheHome.join(cacheName)
	return p, nil
}

// mainOutDir is the main checkout's out dir, whose cache linked worktrees share.
func (p *Project) mainOutDir() outDir {
	if p.repo == nil || p.repo.GitDir == p.repo.CommonDir {
		return p.out
	}
	relative, ok := paths.Below(p.repo.Top, string(p.out))
	if !ok {
		return p.out
	}
	main := p.repo.CommonDir // a bare repository has no checkout, and lends its own folder
	if filepath.Base(main) == ".git" {
		main = filepath.Dir(main)
	}
	// The project may be on this worktree's branch alone.
	if _, err := os.Stat(filepath.Dir(filepath.Join(main, relative))); err != nil {
		return p.out
	}
	return outDir(filepath.Join(main, relative))
}

func (p *Project) scanner() *hashing.Scanner {
	return hashing.NewScanner(hashing.Options{
		Root: p.Root, Repo: p.repo, Index: p.out.join(indexName),
		Private: []string{string(p.out), p.cacheDir},
	})
}

// top is the repository's top, or else the root.
func (p *Project) top() string {
	if p.repo != nil {
		return p.repo.Top
	}
	return p.Root
}

// display returns a path as reports give it: from the root if it lies below it.
func (p *Project) display(path string) string {
	if relative, ok := paths.Below(p.Root, path); ok {
		return relative
	}
	return filepath.ToSlash(path)
}
