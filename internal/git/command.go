package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// runGit runs git on the repository that holds dir, and returns its output.
func runGit(ctx context.Context, dir, stdin string, args ...string) (string, error) {
	return runGitWith(ctx, dir, nil, stdin, args...)
}

func runGitWith(ctx context.Context, dir string, env []string, stdin string, args ...string) (string, error) {
	// A refresh of the index could collide with the user's own git.
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks"}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), misleads), env...)
	cmd.WaitDelay = time.Second // a file system monitor may keep the pipes
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err == nil:
		return stdout.String(), nil
	case stderr.Len() > 0:
		err = errors.New(strings.TrimSpace(stderr.String()))
	}
	return "", fmt.Errorf("git %s in %s: %w", args[0], dir, err)
}

// misleads reports whether an environment entry could turn git to another
// repository. GIT_CONFIG_COUNT and its pairs stay: they come from the user, not
// from a hook, and containers set safe.directory with them.
func misleads(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return IsRepoVariable(name) && (name == "GIT_CONFIG_PARAMETERS" || !strings.HasPrefix(name, "GIT_CONFIG_"))
}
