package agents

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/cmd/internal/agents/shell"
	"github.com/hyperfixer/hyperfixer/internal/git"
)

// content is a state of the files. The zero content is the working tree.
type content struct {
	// index is the file that has it staged, and added is set if that is not yet the user's.
	index  string
	added  bool
	commit string
}

func (c content) describe(root string) string {
	switch {
	case c.added:
		return "what this line would commit in " + root + "; files that it does not add count as they are staged"
	case c.index != "":
		return "what is staged in " + root + "; stage the fix with a command of its own"
	case c.commit != "":
		return "commit " + c.commit[:min(12, len(c.commit))] + " in " + root + "; commit the fix before you push"
	}
	return "the working tree in " + root
}

// contentsOf returns what an operation would record or send of a project in repo.
func (r *rehearsal) contentsOf(ctx context.Context, op shell.Operation, repo *git.Repo) (contents []content, err error) {
	// The repository may be nested in the project, or made earlier on the line.
	if !isIn(repo, op.Dir) {
		return []content{{}}, nil
	}
	if op.Commit != nil {
		if contents, err = r.committed(ctx, op.Commit, repo); err != nil {
			return nil, err
		}
	}
	if op.Push == nil {
		return contents, nil
	}
	var coming []content
	for _, earlier := range slices.Backward(op.Push.After) {
		if isIn(repo, earlier.Dir) {
			if coming, err = r.committed(ctx, earlier.Commit, repo); err != nil {
				return nil, err
			}
			break
		}
	}
	sent, err := pushed(ctx, op.Push, repo.Top, coming != nil && !op.Push.Unmoved)
	return slices.Concat(contents, coming, sent), err
}

// pushed returns the commits that a push sends of those that exist. If moved is
// set, a commit to come takes the place of HEAD.
func pushed(ctx context.Context, push *shell.Push, top string, moved bool) (contents []content, err error) {
	// The answer is empty for a name that the line has yet to make.
	parse := func(args ...string) string {
		out, _ := git.Output(ctx, top, append([]string{"rev-parse", "--verify", "--quiet"}, args...)...)
		return strings.TrimSpace(out)
	}
	head, branchMoves := parse("HEAD"), moved && !push.Switched
	for _, revision := range push.Revisions {
		commit := parse("--end-of-options", revision+"^{commit}")
		if commit == "" && push.Switched {
			// git checkout makes a branch from a remote's of that name.
			out, _ := git.Output(ctx, top, "for-each-ref", "--count=1", "--format=%(objectname)", "refs/remotes/*/"+revision)
			commit = strings.TrimSpace(out)
		}
		switch {
		case moved && (commit == "" || revision == "HEAD"):
		case branchMoves && parse("--symbolic-full-name", "--end-of-options", revision) == parse("--symbolic-full-name", "HEAD"):
		default:
			contents = append(contents, content{commit: cmp.Or(commit, head)})
		}
	}
	if push.Families == nil {
		return contents, nil
	}
	tips, err := newTips(ctx, top, push.Families)
	for _, tip := range tips {
		if !branchMoves || tip != head {
			contents = append(contents, content{commit: tip})
		}
	}
	if tips == nil && !moved && slices.Contains(push.Families, "--tags") {
		contents = append(contents, content{commit: head}) // the line may tag it first
	}
	return contents, err
}

// newTips returns the commits at the families' refs that no remote is known to have.
func newTips(ctx context.Context, top string, families []string) (tips []string, err error) {
	all, err := git.Output(ctx, top, slices.Concat([]string{"rev-list", "--no-walk"}, families)...)
	if err != nil {
		return nil, err
	}
	unsent, err := git.Output(ctx, top, slices.Concat([]string{"rev-list"}, families, []string{"--not", "--remotes"})...)
	commits := strings.Fields(unsent)
	slices.Sort(commits)
	for tip := range strings.FieldsSeq(all) {
		if _, found := slices.BinarySearch(commits, tip); found {
			tips = append(tips, tip)
		}
	}
	return tips, err
}
