package detect

import (
	"os"
	"path/filepath"

	"github.com/hyperfixer/hyperfixer/internal/git"
)

// Around finds the project that dir lies in, and drafts its config. The root is
// the repository's top if something is found there, and else the nearest
// directory from dir upwards where something is. With nothing found, it is dir.
//
// The search never climbs into the home directory or the file system's root: a
// stray manifest there makes no project of all that lies below.
func Around(dir string) (root string, draft *Draft, err error) {
	if dir, err = filepath.Abs(dir); err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", nil, err
	}
	var top string
	if repo := git.Find(dir); repo != nil && !isHome(repo.Top) {
		top = repo.Top
		if draft, err = Config(top); err != nil || !draft.Empty() {
			return top, draft, err
		}
	}
	for root = dir; root != top; {
		if draft, err = Config(root); err != nil || !draft.Empty() {
			return root, draft, err
		}
		if root = filepath.Dir(root); isHome(root) || root == filepath.Dir(root) {
			break
		}
	}
	return dir, draft, nil
}

func isHome(dir string) bool {
	home, err := os.UserHomeDir()
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	return err == nil && home == dir
}
