package git

import "context"

// Output asks git a question about the repository that holds dir.
func Output(ctx context.Context, dir string, args ...string) (string, error) {
	return runGit(ctx, dir, "", args...)
}
