package git

import (
	"slices"
	"testing"
)

func TestExcludesFile(t *testing.T) {
	const one, two = "[core]\nexcludesFile = ~/one\n", "[core]\nexcludesFile = ~/two\n"
	const global, local = "../.gitconfig", ".git/config"
	type texts = map[string]string
	for name, c := range map[string]struct {
		files, env texts
		want       string // the one file that is ignored
		unsure     bool   // git ignores more
	}{
		"default":             {want: "default"},
		"XDG_CONFIG_HOME":     {env: texts{"XDG_CONFIG_HOME": "xdg"}, files: texts{"../xdg/git/ignore": "two"}, want: "two"},
		"global over XDG":     {files: texts{"../.config/git/config": two, global: one}, want: "one"},
		"local over global":   {files: texts{global: one, local: two}, want: "two"},
		"emptied":             {files: texts{global: one, local: "[core]\nexcludesfile ="}},
		"relative to the top": {files: texts{global: "[core]\nexcludesfile = ../one"}, want: "one"},
		"GIT_CONFIG_GLOBAL":   {env: texts{"GIT_CONFIG_GLOBAL": "other"}, files: texts{global: one, "../other": two}, want: "two"},
		"as saved":            {files: texts{global: "\ufeff; note\r\n[CORE] bare2\r\n\tExcludesFile = \"~/o\"\\\r\nne  # why\r\n"}, want: "one"},
		"subsection":          {files: texts{global: "[core \"a\\\"]\"]\nexcludesfile = ~/one"}, want: "default"},
		"inside a value":      {files: texts{global: "[core]\npager = \"a;\\\nexcludesfile = ~/one\""}, want: "default"},
		"include":             {files: texts{global: one + "[include]\npath = other\npath = none", "../other": two}, want: "two"},
		"unrelated includeIf": {files: texts{global: one + "[includeIf \"gitdir:~/\"]\npath = other", "../other": "[user]\nname = A"}, want: "one"},
		"includeIf":           {files: texts{global: one + "[includeIf \"gitdir:~/\"]\npath = other", "../other": two}, unsure: true},
		"per work tree": {want: "two", files: texts{
			local: one + "repositoryformatversion = 1\n[extensions]\nworktreeConfig", ".git/config.worktree": two,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			all := []string{"default", "one", "two"}
			for _, name := range all {
				f.write(name, "")
				f.write("../"+name, name)
			}
			f.write("../.config/git/ignore", "default")
			for name, text := range c.files {
				f.write(name, text)
			}
			for name, value := range c.env {
				t.Setenv(name, f.path("../"+value))
			}
			folder := At(f.dir).Excludes().In("")
			gits := f.list("--others", "--ignored", "--exclude-standard")
			for _, name := range all {
				if got := folder.Ignores(name, false); got != (name == c.want) || !c.unsure && got != slices.Contains(gits, name) {
					t.Errorf("%s ignored: %v; git ignores %q", name, got, gits)
				}
			}
		})
	}
}

func TestBrokenConfigIgnoresLess(t *testing.T) {
	f := newFixture(t)
	f.write("../.config/git/ignore", "*")
	for _, text := range []string{"[core", "[a \"b", "[a]\nb = \"c", "[a]\nb = \\q", "[a]\n= b", "[include]\npath = .gitconfig\npath = .gitconfig"} {
		f.write("../.gitconfig", text)
		if At(f.dir).Excludes().In("").Ignores("a", false) {
			t.Errorf("%q: still ignores", text)
		}
	}
}

func TestLinkedWorkTreeSharesExcludesButNotTheIndex(t *testing.T) {
	f := newFixture(t)
	f.commit("a")
	f.write(".git/info/exclude", "*.log")
	f.git("worktree", "add", "-q", "../linked")
	linked := f.in("../linked")
	linked.commit("sub/b")
	repo := Find(linked.path("sub"))
	if !repo.Excludes().In("").Ignores("x.log", false) || !linked.tracked().Has("sub/b") || f.tracked().Has("sub/b") {
		t.Errorf("wrong files read for %+v", repo)
	}
}
