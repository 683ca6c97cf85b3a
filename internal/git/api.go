package git

import (
	"context"
	"errors"
)

type Ignore struct{}
type Folder struct{}
type Tracked struct{}

func (r *Repo) Excludes() *Ignore                            { return nil }
func (ig *Ignore) With(dir string, gitignore []byte) *Ignore { return ig }
func (ig *Ignore) In(dir string) Folder                      { return Folder{} }
func (f Folder) Ignores(name string, isDir bool) bool        { return false }
func (r *Repo) Tracked() (*Tracked, error)                   { return nil, errors.ErrUnsupported }
func (t *Tracked) Has(path string) bool                      { return true }
func Changed(ctx context.Context, dir string) ([]string, error) {
	return nil, errors.ErrUnsupported
}
