package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// lines maps command lines to their operations, as describe gives them.
func lines() map[string]string {
	return map[string]string{
		`git -C "my dir" commit`:                                        "my dir: index",
		`git -c user.name="A B" commit`:                                 ".: index",
		`git "commit"`:                                                  ".: index",
		`g\it com'mit' -m -a`:                                           ".: index",
		`/usr/bin/git commit -m --help`:                                 ".: index",
		"git commit -m \"$(cat <<'E'\ngit push\nE\n)\"":                 ".: index",
		`git status && git commit -m x 2>&1 >/dev/null`:                 ".: index",
		`echo x > f; git commit`:                                        ".: index tree",
		`make && git commit`:                                            ".: index tree",
		`git add -A && git commit`:                                      ".: index add[]",
		`git add -p a && git commit`:                                    ".: index tree",
		`git add a b; git commit -am x`:                                 ".: index add[a b] add[]",
		`git commit -m x a.txt`:                                         ".: index add[a.txt] alone",
		`git commit -m x $files`:                                        ".: index tree",
		`make || git add -A; git commit`:                                ".: index tree add[]?",
		`true && git add a; git commit`:                                 ".: index add[a]?",
		`git checkout -b x side && git push origin x`:                   ".: push[side]",
		`git checkout - && git push`:                                    ".: push[@{-1}]",
		`test -e x && git switch side; git push`:                        ".: push[side HEAD]",
		`git commit -i a`:                                               ".: index add[a]",
		`git commit && git push`:                                        ".: index; .: push[HEAD] after",
		`cd other && git push`:                                          "other: push[HEAD]",
		`cd other; cd "../my dir"; git push`:                            "my dir: push[HEAD]",
		`cd missing; git push`:                                          "missing: push[HEAD]; .: push[HEAD]",
		`cd missing || exit; git push`:                                  "missing: push[HEAD]",
		`test -e x && cd other; git push`:                               "other: push[HEAD]; .: push[HEAD]",
		`if true; then cd other; else exit; fi; git push`:               "other: push[HEAD]",
		`(cd other); cd other | cat; git push`:                          ".: push[HEAD]",
		`pushd other; git push; popd; git commit`:                       "other: push[HEAD]; .: index",
		`cd other; cd -; git push`:                                      ".: push[HEAD]",
		`cd "$X" && cd y && git push`:                                   "y: push[HEAD]; .: push[HEAD]",
		`cd ~/other && git push`:                                        "other: push[HEAD]",
		`git -C other -C .. push`:                                       ".: push[HEAD]",
		`git --git-dir=other/.git push; git push`:                       "other: push[HEAD]; .: push[HEAD]",
		`GIT_DIR=other/.git git commit -a`:                              "other: index tree add[]; .: index tree",
		`export GIT_DIR=other/.git; git push`:                           "other: push[HEAD]",
		`git --git-dir other/.git --work-tree other commit`:             "other: index",
		`A=1 env -C other B=2 sudo -u me timeout -s 9 5 nohup git push`: "other: push[HEAD]",
		`time command git push`:                                         ".: push[HEAD]",
		`env -S 'git push'`:                                             ".: push[HEAD]",
		`echo a | xargs -n 1 git push origin`:                           ".: push[HEAD]",
		`bash -c 'git push'`:                                            ".: push[HEAD]",
		`sh -lc "cd other && git commit -m '$m'"`:                       "other: index",
		`bash -euo pipefail -c 'git push'`:                              ".: push[HEAD]",
		`eval 'cd other'; eval git push`:                                "other: push[HEAD]",
		"bash <<'E'\ncd other\ngit push\nE":                             "other: push[HEAD]",
		"cat <<E\n$(git push)\nE":                                       ".: push[HEAD]",
		`echo 'git push' | sh`:                                          ".: push[HEAD]",
		"x=`git push`":                                                  ".: push[HEAD]",
		`for i in 1 2; do git push; done`:                               ".: push[HEAD]",
		`g() { git "$@"; }; g push`:                                     ".: push[HEAD]",
		`"$GIT" push`:                                                   ".: push[HEAD]",
		`git commit -m "open`:                                           ".: index tree",
		`git push -u origin +a:b :gone HEAD~1:c`:                        ".: push[a HEAD~1]",
		`git switch side && git push`:                                   ".: push[side]",
		`git push --all`:                                                ".: push[--branches]",
		`git push -o x origin tag v1`:                                   ".: push[v1]",

		`echo "git commit"`: "", `grep "git push" docs`: "", `git commit-graph write`: "", `git stash push`: "",
		`git push --help`: "", `git commit -h`: "", `git commit --dry-run`: "", `git push -n`: "", `git --help commit`: "",
		`git push origin :old`: "", `git push origin --delete old`: "", `command -v git push`: "", `# git push`: "",
		"cat <<'E'\n$(git push)\nE": "", `echo "open push`: "", `git log --grep commit`: "",
	}
}

func describe(t *testing.T, root string, op Operation) string {
	dir, err := filepath.Rel(root, op.Dir)
	if err != nil {
		t.Fatal(err)
	}
	text := dir + ":"
	if c := op.Commit; c != nil {
		text += " index"
		if c.WorkTree {
			text += " tree"
		}
		for _, add := range c.Adds {
			text += fmt.Sprint(" add", add.Pathspecs)
			if add.Maybe {
				text += "?"
			}
			if add.Alone {
				text += " alone"
			}
		}
	}
	if p := op.Push; p != nil {
		if text += fmt.Sprint(" push", slices.Concat(p.Revisions, p.Families)); len(p.After) > 0 {
			text += " after"
		}
	}
	return text
}

func TestFind(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", root)
	t.Setenv("USERPROFILE", root)
	for _, dir := range []string{"my dir", "other"} {
		if err := os.Mkdir(filepath.Join(root, dir), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range lines() {
		var got []string
		for _, op := range Find(line, root) {
			got = append(got, describe(t, root, op))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\n got %q\nwant %q", line, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	for line := range lines() {
		f.Add(line)
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, line string) {
		for _, op := range Find(line, root) {
			if !filepath.IsAbs(op.Dir) || op.Commit == nil && op.Push == nil {
				t.Errorf("%q gives %+v", line, op)
			}
		}
		if Find("git push\n"+line, root) == nil {
			t.Errorf("%q hides the push before it", line)
		}
	})
}
