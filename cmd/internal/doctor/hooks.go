package doctor

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// hookMark is the line by which a git hook is known as ours.
const hookMark = "# installed by hyperfixer"

func hookChecks(ctx context.Context, root string) []Check {
	check := func(status Status, message, fix string) Check {
		return Check{Topic: "hooks", Status: status, Message: message, Fix: fix}
	}
	repo := git.Find(root)
	if repo == nil {
		return []Check{check(Note, "not a git repository", "")}
	}
	dir, err := hooksDir(ctx, repo)
	if err != nil {
		return []Check{check(Note, "cannot tell where they are: "+err.Error(), "")}
	}
	var checks []Check
	var working []string
	installed := ownHooks(dir)
	for _, name := range installed {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && info.Mode()&0o100 == 0 && runtime.GOOS != "windows" {
			checks = append(checks, check(Problem, name+" is not executable, so git passes over it", "chmod +x "+path))
		} else {
			working = append(working, name)
		}
	}
	if working != nil {
		checks = append(checks, check(OK, strings.Join(working, ", "), ""))
	}
	if installed != nil {
		return checks
	}
	if usual := filepath.Join(repo.CommonDir, "hooks"); paths.Resolved(usual) != paths.Resolved(dir) && ownHooks(usual) != nil {
		return []Check{check(Problem, "core.hooksPath is "+dir+", so git never runs the hooks in "+usual,
			"move them there, or `git config --unset core.hooksPath`")}
	}
	return []Check{check(Note, "none of hyperfixer's in "+dir, "")}
}

func ownHooks(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // no folder, no hooks
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		// A name with a dot is a sample or a backup.
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !strings.Contains(entry.Name(), ".") {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(hookMark)) {
				names = append(names, entry.Name())
			}
		}
	}
	return names
}

// hooksDir asks git, which alone knows all the places that core.hooksPath may be set in.
func hooksDir(ctx context.Context, repo *git.Repo) (string, error) {
	cmd := exec.CommandContext(ctx, "git", "rev-parse", "--git-path", "hooks")
	cmd.Dir = repo.Top
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return git.IsRepoVariable(name) && !strings.HasPrefix(name, "GIT_CONFIG")
	})
	out, err := cmd.Output()
	return paths.From(repo.Top, strings.TrimRight(string(out), "\r\n")), err
}
