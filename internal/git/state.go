package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// State is how a work tree, an index and HEAD differ. Its paths are from the
// top, with slashes, and a directory's ends in one.
type State struct {
	// Head is "" before the first commit.
	Head string
	// Staged has a record of each difference between HEAD and the index.
	Staged                                  []string
	Unstaged, Conflicts, Untracked, Ignored []string
}

// State runs git status once, against the given index file.
func (r *Repo) State(ctx context.Context, index string) (*State, error) {
	out, err := r.runOn(ctx, index, "", "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--untracked-files=all", "--ignored=matching", "--no-renames", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	s := &State{}
	for record := range strings.SplitSeq(out, "\x00") {
		switch kind, rest, _ := strings.Cut(record, " "); kind {
		case "#":
			if head, ok := strings.CutPrefix(rest, "branch.oid "); ok && head != "(initial)" {
				s.Head = head
			}
		case "1":
			if rest[0] != '.' {
				s.Staged = append(s.Staged, rest)
			}
			if rest[1] != '.' {
				s.Unstaged = append(s.Unstaged, afterFields(rest, 7))
			}
		case "u":
			s.Conflicts = append(s.Conflicts, afterFields(rest, 9))
		case "?":
			s.Untracked = append(s.Untracked, rest)
		case "!":
			s.Ignored = append(s.Ignored, rest)
		}
	}
	return s, nil
}

func afterFields(record string, count int) string {
	fields := strings.SplitN(record, " ", count+1)
	return fields[len(fields)-1]
}

// Clean reports whether git sees the index's content, and no more, in the work tree.
func (s *State) Clean() bool { return len(s.Unstaged)+len(s.Conflicts)+len(s.Untracked) == 0 }

// HidesEdits reports whether State may miss an edit, here or in a submodule,
// because of assume-unchanged or skip-worktree.
func (r *Repo) HidesEdits(index string) bool {
	return r.anyEntry(index, func(_ *Repo, e Entry) bool { return e.Hidden })
}

// WrittenSince reports whether a tracked file was written after a moment, even
// if it has its old content again.
func (r *Repo) WrittenSince(index string, moment time.Time) bool {
	return r.anyEntry(index, func(in *Repo, e Entry) bool {
		info, err := os.Lstat(filepath.Join(in.Top, string(e.Path)))
		return err == nil && !info.IsDir() && info.ModTime().After(moment)
	})
}

// anyEntry descends into submodules. An unreadable index may hold anything.
func (r *Repo) anyEntry(index string, test func(*Repo, Entry) bool) (found bool) {
	err := r.Entries(index, func(e Entry) {
		if found = found || test(r, e); !found && e.Commit != "" && len(e.Path) > 0 {
			sub := At(filepath.Join(r.Top, string(e.Path)))
			found = sub != nil && sub.anyEntry(sub.Index(), test)
		}
	})
	return found || err != nil
}
