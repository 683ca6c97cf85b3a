// Package checkout keeps a private copy of a repository's staged content or of
// a commit, in which gates see the user's installed dependencies but none of
// the user's working files.
package checkout

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/hyperfixer/hyperfixer/internal/filelock"
	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// Content is what a copy is to hold.
type Content struct {
	// Index is the index file with the content; if it is "", Head has it.
	Index string
	// Head is the commit that git shows as checked out, or "" for none.
	Head string
	// State is that of the user's work tree, where the dependencies are.
	State *git.State
}

// Copy is one work tree's private copy, held by one run at a time.
type Copy struct {
	// Top stands for the top of the user's work tree.
	Top string

	home   string
	source *git.Repo
	lock   *filelock.Lock
	trees  []*tree // the top's, then the submodules'

	closed   detours // by the last Update
	learning sync.Mutex
}

// Open takes the copy of a work tree, waiting for any run that has it.
func Open(ctx context.Context, source *git.Repo) (*Copy, error) {
	home, lock, err := claim(ctx, source.Top)
	if err != nil {
		return nil, err
	}
	// Some tools take a project's name from its folder.
	return &Copy{Top: filepath.Join(home, "tree", filepath.Base(source.Top)), home: home, source: source, lock: lock}, nil
}

// Close lets other runs have the copy.
func (c *Copy) Close() error { return c.lock.Release() }

// StateDir returns a folder outside the tree that lasts as long as the copy.
func (c *Copy) StateDir(name string) string { return filepath.Join(c.home, "state", shortHash(name)) }

// Update brings the copy to the content by difference, or else makes it anew.
func (c *Copy) Update(ctx context.Context, content Content) error {
	c.closed = c.readDetours()
	object := content.Head
	if content.Index != "" {
		var err error
		if object, err = c.source.WriteTree(ctx, content.Index, filepath.Join(c.home, "staged")); err != nil {
			return err
		}
	}
	err := c.update(ctx, object, content)
	if err == nil || ctx.Err() != nil || errors.Is(err, ErrNoSubmodule) {
		return err
	}
	if err := errors.Join(removeAll(filepath.Dir(c.Top)), removeAll(c.indexes())); err != nil {
		return err
	}
	return c.update(ctx, object, content)
}

func (c *Copy) indexes() string { return filepath.Join(c.home, "indexes") }

func (c *Copy) update(ctx context.Context, object string, content Content) error {
	c.trees = nil
	above := filepath.Dir(c.Top)
	// Tools look upwards, so what a gate left above the top would be seen too.
	err := errors.Join(os.MkdirAll(c.indexes(), 0o777), keepOnly(above, func(name string) bool { return name == filepath.Base(c.Top) }))
	if err == nil {
		err = c.checkOut(ctx, c.source, c.Top, object, content)
	}
	for _, t := range c.trees {
		if err == nil {
			err = c.lend(t)
		}
	}
	return err
}

// FirstModified returns a file, from the top, that no longer holds the content, or "".
func (c *Copy) FirstModified(ctx context.Context) (string, error) {
	for _, t := range c.trees {
		if name, err := t.repo.FirstModified(ctx, t.index, t.redirected); err != nil || name != "" {
			relative, _ := paths.Below(c.Top, filepath.Join(t.repo.Top, name))
			return relative, err
		}
	}
	return "", nil
}
