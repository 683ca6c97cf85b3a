package agents

import (
	"context"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/cmd/internal/agents/shell"
	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// content is a state of the files. The zero content is the working tree.
type content struct {
	staged bool
	commit string
}

func (c content) describe(root string) string {
	switch {
	case c.staged:
		return "what is staged in " + root + "; stage the fix with a command of its own"
	case c.commit != "":
		return "commit " + c.commit[:min(12, len(c.commit))] + " in " + root + "; commit the fix before you push"
	}
	return "the working tree in " + root
}

// contentsOf returns what an operation would record or send of a project in repo.
func contentsOf(ctx context.Context, op shell.Operation, repo *git.Repo) (contents []content, err error) {
	// The repository may be nested in the project, or made earlier on the line.
	if at := git.Find(op.Dir); repo == nil || at == nil || at.Top != repo.Top {
		return []content{{}}, nil
	}
	if op.Commit != nil {
		if contents, err = committed(ctx, op.Commit, repo.Top); err != nil {
			return nil, err
		}
	}
	if op.Push == nil {
		return contents, nil
	}
	sent, err := pushed(ctx, op.Push, repo.Top)
	return append(contents, sent...), err
}

func committed(ctx context.Context, commit *shell.Commit, top string) ([]content, error) {
	switch {
	case !commit.WorkTree:
		return []content{{staged: true}}, nil
	case !commit.Index:
		return []content{{}}, nil
	}
	staged, unstaged, err := status(ctx, shell.Add{Dir: top})
	if err != nil {
		return nil, err
	}
	if len(commit.Adds) == 0 && len(staged) > 0 && len(unstaged) > 0 {
		return []content{{}, {staged: true}}, nil
	}
	// A staged version survives if the working tree has another, and no add replaces it.
	survivors := slices.DeleteFunc(staged, func(path string) bool { return !unstaged[path] })
	for _, add := range commit.Adds {
		if at := git.Find(paths.Resolved(add.Dir)); len(survivors) > 0 && at != nil && at.Top == top {
			_, replaced, _ := status(ctx, add) // an add that git refuses replaces nothing
			survivors = slices.DeleteFunc(survivors, func(path string) bool { return replaced[path] })
		}
	}
	if len(survivors) > 0 {
		return []content{{}, {staged: true}}, nil
	}
	return []content{{}}, nil
}

// status lists the changes among the files that an add covers.
func status(ctx context.Context, of shell.Add) (staged []string, unstaged map[string]bool, err error) {
	untracked := "-uall"
	if of.TrackedOnly {
		untracked = "-uno"
	}
	out, err := git.Output(ctx, of.Dir, append([]string{"status", "--porcelain", "-z", "--no-renames", untracked, "--"}, of.Pathspecs...)...)
	unstaged = map[string]bool{}
	for record := range strings.SplitSeq(out, "\x00") {
		if len(record) <= len("XY ") {
			continue
		}
		path := record[len("XY "):]
		if record[0] != ' ' && record[0] != '?' {
			staged = append(staged, path)
		}
		if record[1] != ' ' {
			unstaged[path] = true
		}
	}
	return staged, unstaged, err
}

func pushed(ctx context.Context, push *shell.Push, top string) (contents []content, err error) {
	// The answer is empty for a name that the line has yet to make.
	parse := func(args ...string) string {
		out, _ := git.Output(ctx, top, append([]string{"rev-parse", "--verify", "--quiet"}, args...)...)
		return strings.TrimSpace(out)
	}
	var branch string
	if push.AfterCommit {
		contents, branch = []content{{}}, parse("--symbolic-full-name", "HEAD")
	}
	for _, revision := range push.Revisions {
		commit := parse("--end-of-options", revision+"^{commit}")
		if push.AfterCommit && (commit == "" || parse("--symbolic-full-name", "--end-of-options", revision) == branch) {
			continue // the working tree stands for the commit to come
		}
		if commit == "" {
			commit = parse("HEAD")
		}
		contents = append(contents, content{commit: commit})
	}
	if push.Families == nil {
		return contents, nil
	}
	tips, err := newTips(ctx, top, push.Families)
	head := parse("HEAD")
	for _, tip := range tips {
		if !push.AfterCommit || tip != head {
			contents = append(contents, content{commit: tip})
		}
	}
	if tips == nil && !push.AfterCommit && slices.Contains(push.Families, "--tags") {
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
