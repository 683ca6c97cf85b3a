package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

// CommitCost is the most that a gate may cost and still run before a commit.
const CommitCost = 50.0

// Call is one call of a hook by git.
type Call struct {
	Name string
	// Projects are as in a script. With none, it is the project at Location.
	Projects []string
	Location runner.Location
	// Stdin has pre-push's lines.
	Stdin  io.Reader
	Stderr io.Writer
}

// Run verifies what is being committed or pushed, and returns the hook's exit code.
func (c Call) Run(ctx context.Context) int {
	code, err := c.run(ctx)
	if err != nil {
		c.say("blocked: %v", err)
		return report.ExitInfrastructure
	}
	return code
}

func (c Call) say(format string, args ...any) {
	_, _ = fmt.Fprintln(c.Stderr, "hyperfixer: "+plain.Text(fmt.Sprintf(format, args...)))
}

func (c Call) run(ctx context.Context) (int, error) {
	dir, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	repo := git.Find(paths.Resolved(dir))
	if repo == nil {
		// A bare repository may push, and has neither dependencies nor a cache.
		return 0, errors.New("there is no work tree here; pass --no-verify to git")
	}
	commits := []string{""} // the staged content
	if c.Name == PrePush {
		if commits, err = pushed(ctx, repo, c.Stdin); err != nil {
			return 0, err
		}
	}
	if c.Projects == nil {
		c.Projects = []string{""}
	}
	for _, commit := range commits {
		for _, entry := range c.Projects {
			if code, err := c.verify(ctx, repo, entry, commit); code != report.ExitOK || err != nil {
				return code, err
			}
		}
	}
	return report.ExitOK, nil
}

// pushed returns the commits that refs are being set to, each once.
func pushed(ctx context.Context, repo *git.Repo, stdin io.Reader) (commits []string, err error) {
	lines, err := io.ReadAll(stdin)
	if err != nil {
		return nil, err
	}
	var objects []string
	for line := range strings.Lines(string(lines)) {
		// The local ref comes first, as it was typed, and may have spaces.
		if fields := strings.Fields(line); len(fields) >= 4 {
			objects = append(objects, fields[len(fields)-3])
		} else if len(fields) > 0 {
			return nil, fmt.Errorf("%q is not a line that git gives to pre-push", line)
		}
	}
	// The pre-commit framework reads the lines itself.
	if tip := cmp.Or(os.Getenv("PRE_COMMIT_TO_REF"), os.Getenv("PRE_COMMIT_LOCAL_BRANCH")); objects == nil && tip != "" {
		objects = []string{tip}
	}
	slices.Sort(objects)
	for _, object := range slices.Compact(objects) {
		if strings.Trim(object, "0") == "" {
			continue // a deletion
		}
		name, kind, err := repo.Object(ctx, repo.Index(), object+"^{}")
		if err != nil || name == "" {
			return nil, cmp.Or(err, fmt.Errorf("unknown revision %q", object))
		}
		if kind == "commit" && !slices.Contains(commits, name) {
			commits = append(commits, name)
		}
	}
	return commits, nil
}

func (c Call) verify(ctx context.Context, repo *git.Repo, entry, commit string) (int, error) {
	options := runner.Options{Rev: commit, Wait: true, OnEvent: c.event}
	if commit == "" {
		options.Staged, options.MaxCost = true, new(CommitCost)
	}
	content, at := report.Content(cmp.Or(commit, report.Staged)), c.Location
	if strings.HasSuffix(entry, "/") {
		at.Dir = filepath.Join(repo.Top, entry)
	} else if entry != "" {
		at.Config = filepath.Join(repo.Top, entry)
	}
	if entry != "" {
		if present, err := Holds(ctx, repo, commit, entry); err != nil || !present {
			if err == nil {
				c.say("%s has no %s, so that project is not verified; if it has moved, run `hyperfixer install-hooks`", content, entry)
			}
			return report.ExitOK, err
		}
	}
	var verdict *report.Verdict
	if project, err := runner.LoadFor(at, options); err != nil {
		verdict = runner.Reject(at, err)
	} else {
		verdict = project.Run(ctx, options)
	}
	if verdict.OK || commit == "" && HasNoCheapGate(verdict) {
		return report.ExitOK, nil
	}
	if dir := path.Dir(entry); dir != "." {
		content += ", in " + dir
	}
	c.say("blocked by %s\n%s", content, cmp.Or(verdict.Problem, verdict.Advice()))
	if verdict.PrivateCopy && verdict.Problem == "" {
		c.say("the working tree differs from it; `hyperfixer run %s` repeats this", repeat(commit))
	}
	return verdict.ExitCode, nil
}

func repeat(commit string) string {
	if commit == "" {
		return fmt.Sprintf("--staged --max-cost %g", CommitCost)
	}
	return fmt.Sprintf("--rev %.12s", commit)
}

// Holds reports whether a commit, or with "" the staged content, has the
// project. A config that git does not track serves every branch.
func Holds(ctx context.Context, repo *git.Repo, commit, entry string) (bool, error) {
	index := repo.StagedIndex(os.Environ())
	_, absent := os.Lstat(filepath.Join(repo.Top, entry))
	if absent == nil && commit == "" || entry == "./" {
		return true, nil
	}
	name, _, err := repo.Object(ctx, index, commit+":"+strings.TrimSuffix(entry, "/"))
	if err != nil || name != "" || absent != nil || strings.HasSuffix(entry, "/") {
		return name != "", err
	}
	tracked, _, err := repo.Object(ctx, index, ":"+entry)
	if err != nil || tracked != "" || path.Dir(entry) == "." {
		return tracked == "", err
	}
	folder, _, err := repo.Object(ctx, index, commit+":"+path.Dir(entry))
	return folder != "", err
}

// HasNoCheapGate reports whether the only trouble is that every gate with work to do costs too much.
func HasNoCheapGate(v *report.Verdict) bool {
	return v.Problem == "" && len(v.FilteredGates) > 0 &&
		!slices.ContainsFunc(v.Gates, func(r report.Result) bool { return r.Status != report.Skip })
}

func (c Call) event(event runner.Event) {
	switch e := event.(type) {
	case runner.Waiting:
		c.say("waiting for another run (pid %d)", e.PID)
	case runner.Warning:
		c.say("warning: %v", e.Err)
	}
}
