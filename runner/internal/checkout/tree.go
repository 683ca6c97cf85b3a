package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"golang.org/x/sync/errgroup"
)

// ErrNoSubmodule says that the content records a commit that a submodule has not fetched.
var ErrNoSubmodule = errors.New("run `git submodule update`, or fetch in it")

// errSpoilt says that what a gate left may have misled git as it checked out.
var errSpoilt = errors.New("the copy is spoilt")

// tree is the part of a copy that one repository fills. Its names are from its own top.
type tree struct {
	source, repo *git.Repo
	// index is out of the gates' reach. They get a copy of it.
	index string

	files, dirs map[string]bool
	submodules  map[string]string // their commits
	lent        map[string]lender
	ignored     map[string]bool // in the user's work tree

	mu         sync.Mutex
	redirected []string // tracked links that led to the user's files
}

// checkOut fills dir with a tree or a commit of source, and its submodules with theirs.
func (c *Copy) checkOut(ctx context.Context, source *git.Repo, dir, object string, content Content) (err error) {
	t := &tree{source: source, index: filepath.Join(c.indexes(), shortHash(dir))}
	c.trees = append(c.trees, t)
	if err := makeDir(dir); err != nil {
		return err
	}
	if err := removeAll(filepath.Join(dir, ".git")); err != nil {
		return err
	}
	if t.repo, err = source.Borrow(ctx, dir, content.Head); err != nil {
		return err
	}
	if err := t.repo.Reset(ctx, t.index, object); err != nil {
		return err
	}
	if err := errors.Join(t.list(), copyFile(t.index, t.repo.Index())); err != nil {
		return err
	}
	t.findDependencies(content.State)
	if err := c.sweep(t); err != nil {
		return err
	}
	for name, commit := range t.submodules {
		if err := c.checkOutSubmodule(ctx, t, name, commit); err != nil {
			return err
		}
	}
	return nil
}

// checkOutSubmodule leaves empty one that the user has not initialised.
func (c *Copy) checkOutSubmodule(ctx context.Context, t *tree, name, commit string) error {
	dir, source := filepath.Join(t.repo.Top, name), git.At(filepath.Join(t.source.Top, name))
	if source == nil {
		return keepOnly(dir, func(string) bool { return false })
	}
	if found, _, err := source.Object(ctx, source.Index(), commit); err == nil && found == "" {
		return fmt.Errorf("the submodule %s lacks the commit %s: %w", name, commit, ErrNoSubmodule)
	}
	state, err := source.State(ctx, source.Index())
	if err != nil {
		return err
	}
	return c.checkOut(ctx, source, dir, commit, Content{Head: commit, State: state})
}

func (t *tree) list() error {
	t.files, t.dirs, t.submodules = map[string]bool{}, map[string]bool{".": true}, map[string]string{}
	return t.repo.Entries(t.index, func(e git.Entry) {
		name := string(e.Path)
		if t.files[name] = true; e.Commit != "" {
			t.submodules[name] = e.Commit
		}
		for i := strings.LastIndexByte(name, '/'); i > 0 && !t.dirs[name[:i]]; i = strings.LastIndexByte(name[:i], '/') {
			t.dirs[name[:i]] = true
		}
	})
}

// sweep removes all that is neither tracked nor lent. git clean would leave
// nested .git folders and FIFOs.
func (c *Copy) sweep(t *tree) error {
	for dir := range t.dirs {
		// A link where a folder belongs must not be followed.
		if !isDir(filepath.Join(t.repo.Top, dir)) {
			return errSpoilt
		}
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.NumCPU())
	for dir := range t.dirs {
		workers.Go(func() error { return c.sweepDir(t, dir) })
	}
	return workers.Wait()
}

func (c *Copy) sweepDir(t *tree, dir string) error {
	entries, err := os.ReadDir(filepath.Join(t.repo.Top, dir))
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case t.files[name] && entry.Type() == fs.ModeSymlink:
			err = errors.Join(err, c.redirect(t, name))
		case t.files[name] || t.dirs[name] || t.lent[name] != nil || name == ".git":
		case entry.Name() == ".gitattributes":
			return errSpoilt
		default:
			err = errors.Join(err, removeAll(filepath.Join(t.repo.Top, name)))
		}
	}
	return err
}

// redirect keeps a tracked link with an absolute target from leading to the user's files.
func (c *Copy) redirect(t *tree, name string) error {
	link := filepath.Join(t.repo.Top, name)
	target, err := os.Readlink(link)
	if err != nil || !filepath.IsAbs(target) || !paths.Within(c.source.Top, target) {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.redirected = append(t.redirected, name)
	return makeLink(c.place(target), link)
}
