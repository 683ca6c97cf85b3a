package agents

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hyperfixer/hyperfixer/cmd/internal/agents/shell"
	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// rehearsal works out what a line would commit, by running its adds on copies of the index.
type rehearsal struct {
	dir string
	// done has the contents by their repository and commit, so that each is verified once.
	done   map[rehearsed][]content
	drafts int
}

type rehearsed struct {
	top    string
	commit *shell.Commit
}

func (r *rehearsal) close() { _ = os.RemoveAll(r.dir) }

// committed returns every content that the commit may come to hold.
func (r *rehearsal) committed(ctx context.Context, commit *shell.Commit, repo *git.Repo) ([]content, error) {
	key := rehearsed{repo.Top, commit}
	if r.done[key] != nil {
		return r.done[key], nil
	}
	adds := slices.DeleteFunc(slices.Clone(commit.Adds), func(add shell.Add) bool { return !isIn(repo, add.Dir) })
	plans := [][]shell.Add{adds}
	if sure := slices.DeleteFunc(slices.Clone(adds), func(add shell.Add) bool { return add.Maybe }); len(sure) < len(adds) {
		plans = append(plans, sure)
	}
	var contents []content
	open := commit.WorkTree
	for _, plan := range plans {
		index, refused, err := r.stage(ctx, repo, plan)
		if err != nil {
			return nil, err
		}
		// A refused add may name a file that the line has yet to make.
		if open = open || refused; open && !slices.Contains(contents, content{}) {
			contents = append(contents, content{})
		}
		if open || len(contents) > 0 {
			state, err := repo.State(ctx, index)
			if err != nil {
				return nil, err
			} else if len(state.Staged) == 0 || len(state.Conflicts) > 0 || open && state.Clean() {
				continue // git would not commit it, or it is the working tree
			}
		}
		contents = append(contents, content{index: index, added: index != repo.Index()})
	}
	r.done[key] = contents
	return contents, nil
}

func isIn(repo *git.Repo, dir string) bool {
	at := git.Find(paths.Resolved(dir))
	return repo != nil && at != nil && at.Top == repo.Top
}

// stage returns the index as the adds would leave it, and whether git refused any.
func (r *rehearsal) stage(ctx context.Context, repo *git.Repo, adds []shell.Add) (index string, refused bool, err error) {
	if len(adds) == 0 {
		return repo.Index(), false, nil
	}
	if r.dir == "" {
		if r.dir, err = os.MkdirTemp("", "hyperfixer-index-"); err != nil {
			return "", false, err
		}
	}
	r.drafts++
	draft, err := repo.NewDraft(filepath.Join(r.dir, fmt.Sprint(r.drafts)))
	if err != nil {
		return "", false, err
	}
	for _, add := range adds {
		_, err := draft.Run(ctx, add.Dir, slices.Concat([]string{"add"}, add.Options, []string{"--"}, add.Pathspecs)...)
		if err == nil && add.Alone {
			rest := []string{"reset", "--quiet", "--", ":/"}
			for _, pathspec := range add.Pathspecs {
				rest = append(rest, ":(exclude)"+pathspec)
			}
			_, err = draft.Run(ctx, add.Dir, rest...)
		}
		refused = refused || err != nil
	}
	return draft.Index, refused, ctx.Err()
}
