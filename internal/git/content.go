package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// runOn runs git on an index file, with no hook and none of the settings that
// let it skip a file unseen.
func (r *Repo) runOn(ctx context.Context, index, stdin string, args ...string) (string, error) {
	env := []string{
		"GIT_DIR=" + r.GitDir, "GIT_WORK_TREE=" + r.Top, "GIT_INDEX_FILE=" + index,
		"GIT_CONFIG_PARAMETERS='core.hooksPath=" + os.DevNull + "' 'core.fsmonitor=' 'core.ignoreStat=false' " +
			"'core.trustctime=true' 'core.checkStat=default' 'core.splitIndex=false' 'core.sparseCheckout=false' " +
			"'submodule.recurse=false'",
	}
	return runGitWith(ctx, r.Top, env, stdin, args...)
}

// StagedIndex returns the index file that a commit would be made from in an
// environment. For `git commit -a` and `git commit PATH`, hooks get a temporary one.
func (r *Repo) StagedIndex(env []string) string {
	index := r.Index()
	for _, entry := range env {
		if path, ok := strings.CutPrefix(entry, "GIT_INDEX_FILE="); ok && path != "" {
			index = realPath(r.Top, path)
		}
	}
	return index
}

// WriteTree returns the tree that an index would be committed as. git updates
// the index as it does so, and is therefore given a copy at scratch.
func (r *Repo) WriteTree(ctx context.Context, index, scratch string) (string, error) {
	_, _ = os.Remove(scratch), os.Remove(scratch+".lock") // left by a killed run
	if err := copyIndex(index, scratch); err != nil {
		return "", err
	}
	out, err := r.runOn(ctx, scratch, "", "write-tree")
	return strings.TrimSpace(out), err
}

// Borrow makes dir a work tree of the repository, detached at head, which is ""
// for none. It shares objects, refs and settings as a linked work tree does, but
// the repository has no record of it. dir must not have a .git.
func (r *Repo) Borrow(ctx context.Context, dir, head string) (*Repo, error) {
	b := &Repo{Top: dir, GitDir: filepath.Join(dir, ".git"), CommonDir: r.CommonDir}
	reftable, text := exists(r.CommonDir, "reftable"), head
	if head == "" || reftable {
		text = "ref: refs/heads/hyperfixer-unborn"
	}
	err := errors.Join(
		os.MkdirAll(filepath.Join(b.GitDir, "reftable"), 0o777),
		os.WriteFile(filepath.Join(b.GitDir, "commondir"), []byte(r.CommonDir+"\n"), 0o666),
		os.WriteFile(filepath.Join(b.GitDir, "HEAD"), []byte(text+"\n"), 0o666),
	)
	if err == nil && reftable && head != "" {
		_, err = b.runOn(ctx, b.Index(), "", "update-ref", "--no-deref", "HEAD", head)
	}
	return b, err
}

// Reset makes the tracked files and the index those of a tree, writing only what differs.
func (r *Repo) Reset(ctx context.Context, index, tree string) error {
	_ = os.Remove(index + ".lock") // left by a killed run
	_, err := r.runOn(ctx, index, "", "read-tree", "--reset", "-u", tree)
	return err
}

// FirstModified returns a tracked file, other than a submodule or one to skip,
// that is no longer as Reset wrote it, or "".
func (r *Repo) FirstModified(ctx context.Context, index string, skip []string) (string, error) {
	out, err := r.runOn(ctx, index, "", "ls-files", "-z", "-t", "--modified", "--stage")
	for record := range strings.SplitSeq(out, "\x00") {
		about, name, _ := strings.Cut(record, "\t")
		// --stage lists every file, and the modified ones again with this tag.
		about, modified := strings.CutPrefix(about, "C ")
		if !modified || strings.HasPrefix(about, "160000") || slices.Contains(skip, name) {
			continue
		}
		// git also reports an untouched file that was committed without today's
		// line-ending rules or filters.
		path := filepath.Join(r.Top, name)
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() || runtime.GOOS != "windows" && (info.Mode()&0o100 != 0) != strings.HasPrefix(about, "100755") {
			return name, nil //nolint:nilerr // a missing file is a modified one
		}
		written, err := r.runOn(ctx, index, "", "cat-file", "--filters", ":0:"+name)
		if now, _ := os.ReadFile(path); err != nil || string(now) != written {
			return name, err
		}
	}
	return "", err
}

// Object returns the name and the type of the object that a revision stands
// for, or "" for both. The revision ":PATH" is looked up in the index.
func (r *Repo) Object(ctx context.Context, index, revision string) (name, kind string, err error) {
	out, err := r.runOn(ctx, index, revision+"\n", "cat-file", "--batch-check=%(objectname) %(objecttype)")
	if err != nil || strings.HasSuffix(out, " missing\n") {
		return "", "", err
	}
	name, kind, _ = strings.Cut(strings.TrimSpace(out), " ")
	return name, kind, nil
}

// HooksDir asks git, which alone knows all the places that core.hooksPath may be set in.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	out, err := runGit(ctx, r.Top, "", "rev-parse", "--git-path", "hooks")
	return realPath(r.Top, strings.TrimRight(out, "\r\n")), err
}

// SetsHooksDir reports whether core.hooksPath is this repository's own setting.
func (r *Repo) SetsHooksDir(ctx context.Context) bool {
	out, _ := runGit(ctx, r.Top, "", "config", "--show-scope", "core.hooksPath")
	return strings.HasPrefix(out, "local") || strings.HasPrefix(out, "worktree")
}
