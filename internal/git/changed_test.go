//go:build unix

package git

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func (f fixture) wantChanged(names ...string) {
	f.Helper()
	got, err := Changed(f.Context(), f.dir)
	check(f, err)
	var want []string
	for _, name := range names {
		want = append(want, f.path(name))
	}
	if !slices.Equal(got, want) {
		f.Errorf("got %q\nwant %q", got, want)
	}
}

func TestChanged(t *testing.T) {
	f := newFixture(t)
	f.write(".gitignore", "*.log")
	f.commit("clean", "edited", "old", "deleted", "unstaged", "now-dir", "s[u]b/edited", "sub/clean")
	f.wantChanged()

	f.git("config", "status.showUntrackedFiles", "no")
	f.git("mv", "old", "renamed")
	f.git("rm", "-q", "--cached", "unstaged")
	check(t, os.Remove(f.path("deleted")))
	check(t, os.Remove(f.path("now-dir")))
	for _, name := range []string{"edited", "new/deep/é \"x\"\n", "--version", "x.log", "intended", "now-dir/a", "s[u]b/edited", "sub/new"} {
		f.write(name, "new")
	}
	f.git("add", "-N", "intended")
	for link, target := range map[string]string{"link": "clean", "dangling": "none", "dir-link": "sub"} {
		check(t, os.Symlink(target, f.path(link)))
	}
	f.wantChanged("--version", "edited", "intended", "link", "new/deep/é \"x\"\n", "now-dir/a", "renamed", "s[u]b/edited", "sub/new", "unstaged")
	f.in("s[u]b").wantChanged("edited")
	f.in("new/deep").wantChanged("é \"x\"\n")
	f.in("dir-link").wantChanged("new")
}

func TestChangedInNestedRepositories(t *testing.T) {
	f := newFixture(t)
	f.init("../library").commit("clean", "edited")
	f.git("submodule", "add", "-q", f.path("../library"), "deps/module")
	f.commit()
	f.git("config", "submodule.deps/module.ignore", "all")
	f.wantChanged()

	f.write("deps/module/edited", "new")
	f.write("deps/module/dir/new", "")
	nested := f.init("deps/nested")
	nested.commit("clean")
	nested.init("inner").write("new", "")
	f.in("deps").wantChanged("module/dir/new", "module/edited", "nested/inner/new")
	f.wantChanged("deps/module/dir/new", "deps/module/edited", "deps/nested/inner/new")
}

func TestChangedInAConflict(t *testing.T) {
	f := newFixture(t)
	f.commit("both", "theirs-deleted")
	f.git("checkout", "-qb", "side")
	f.write("both", "side")
	f.git("rm", "-q", "theirs-deleted")
	f.commit()
	f.git("checkout", "-q", "-")
	f.write("both", "main")
	f.write("theirs-deleted", "main")
	f.commit()
	if f.command("merge", "side").Run() == nil {
		t.Fatal("no conflict")
	}
	f.wantChanged("both", "theirs-deleted")
}

func TestChangedSeesEditsHiddenFromStatus(t *testing.T) {
	f := newFixture(t)
	const odd = "sub/\"assumed\\\n\r"
	f.commit(odd, "sub/skipped", "sub/same", "sub/absent")
	f.git("update-index", "--assume-unchanged", odd, "sub/same")
	f.git("update-index", "--skip-worktree", "sub/skipped", "sub/absent")
	f.write(odd, "new")
	f.write("sub/skipped", "new")
	check(t, os.Remove(f.path("sub/absent")))
	f.wantChanged(odd, "sub/skipped")
	f.in("sub").wantChanged(odd[len("sub/"):], "skipped")
}

func TestChangedUnderAHookLeavesTheIndexAlone(t *testing.T) {
	f := newFixture(t)
	other := f.init("../other")
	f.commit("touched", "edited")
	f.write("edited", "new")
	check(t, os.Chtimes(f.path("touched"), time.Unix(1, 0), time.Unix(1, 0)))
	before, err := os.ReadFile(f.path(".git/index"))
	check(t, err)

	t.Setenv("GIT_DIR", other.path(".git"))
	t.Setenv("GIT_WORK_TREE", other.dir)
	t.Setenv("GIT_INDEX_FILE", other.path(".git/index"))
	f.wantChanged("edited")
	if after, _ := os.ReadFile(f.path(".git/index")); !bytes.Equal(before, after) {
		t.Error("the index was rewritten")
	}
}

func TestChangedErrors(t *testing.T) {
	f := newFixture(t)
	f.write(".git/index", "noise")
	for dir, want := range map[string]string{f.home: "not in a git repository", f.dir: "index"} {
		if _, err := Changed(t.Context(), dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
