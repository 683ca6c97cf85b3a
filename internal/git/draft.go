package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
)

// Draft is a copy of the index, on which stagings can be tried out.
type Draft struct {
	// Index is its file.
	Index string
	repo  *Repo
}

// NewDraft copies the index to a path.
func (r *Repo) NewDraft(path string) (*Draft, error) {
	return &Draft{path, r}, copyIndex(r.Index(), path)
}

// Run runs a git command on the draft, as if from dir.
func (d *Draft) Run(ctx context.Context, dir string, args ...string) (string, error) {
	return d.repo.runOn(ctx, d.Index, "", append([]string{"-C", dir}, args...)...)
}

// copyIndex keeps the file's time, by which git knows the entries that it must not trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // nothing was ever staged
	} else if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
