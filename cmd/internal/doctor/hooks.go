package doctor

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/hyperfixer/hyperfixer/cmd/internal/hooks"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

func hookChecks(ctx context.Context, root string) []Check {
	check := func(status Status, message, fix string) Check {
		return Check{Topic: "hooks", Status: status, Message: message, Fix: fix}
	}
	folder, err := hooks.Find(ctx, root)
	if errors.Is(err, hooks.ErrNoRepository) {
		return []Check{check(Note, err.Error(), "")}
	} else if err != nil {
		return []Check{check(Note, "cannot tell where they are: "+err.Error(), "")}
	}
	var checks []Check
	var working []string
	for _, hook := range hooks.Installed(folder.Dir) {
		if hook.Executable {
			working = append(working, hook.Name)
		} else {
			checks = append(checks, check(Problem, hook.Name+" is not executable, so git passes over it", "chmod +x "+hook.Path))
		}
	}
	if working != nil {
		checks = append(checks, check(OK, strings.Join(working, ", "), ""))
	}
	if checks != nil {
		return checks
	}
	if usual := filepath.Join(folder.Repo.CommonDir, "hooks"); paths.Resolved(usual) != folder.Dir && hooks.Installed(usual) != nil {
		return []Check{check(Problem, "core.hooksPath is "+folder.Dir+", so git never runs the hooks in "+usual,
			"run `hyperfixer install-hooks` again, or `git config --unset core.hooksPath`")}
	}
	return []Check{check(Note, "none of hyperfixer's in "+folder.Dir, "`hyperfixer install-hooks` verifies each commit and push")}
}
