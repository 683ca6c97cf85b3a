package hashing

import (
	"path/filepath"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

const ignoreFile = ".gitignore"

// gitScope is git's view of one directory.
type gitScope struct {
	tracks  func(path string) bool
	path    string // from the repository's top
	ignore  *git.Ignore
	rules   git.Folder
	ignored bool // the directory itself is, so only what is tracked counts
}

// sees reports whether "auto" takes the entry. Without a scope, nothing is ignored.
func (g *gitScope) sees(c *candidate) bool {
	switch {
	case c.kind == special || c.opaque || c.sealed:
		return false
	case g == nil:
		return true
	case c.kind != directory && !g.ignored && strings.HasPrefix(c.name, ".env"):
		return true
	case g.ignored || g.rules.Ignores(c.name, c.kind == directory):
		return g.tracks(g.below(c.name))
	}
	return true
}

// tracks reports whether git tracks the name in dir, or anything below it. What
// it tracks is the project's own, whatever it is called; a verdict that was
// committed by mistake is the exception.
func (s *Snapshot) tracks(dir, name string) bool {
	if name == ".git" || name == ".hyperfixer" {
		return false
	}
	g := s.scopeAt(dir)
	return g.tracks(g.below(name))
}

// GitState says whether git tracks the file at an absolute path, and whether it would ignore it.
func (s *Snapshot) GitState(path string) (tracked, ignored bool) {
	g, name := s.scopeAt(filepath.Dir(path)), filepath.Base(path)
	return g.tracks(g.below(name)), g.ignored || g.rules.Ignores(name, false)
}

func (s *Snapshot) scopeAt(dir string) *gitScope {
	h := handle{path: dir}
	defer h.close()
	return s.scope(s.folder(&h), &h)
}

// hides reports whether git ignores an entry of a directory that it does not ignore.
func (g *gitScope) hides(e *entry) bool {
	return !g.ignored && g.rules.Ignores(e.name, e.kind == directory) && !g.tracks(g.below(e.name))
}

func (g *gitScope) below(name string) string {
	if g.path == "" {
		return name
	}
	return g.path + "/" + name
}

// scope returns git's view of a folder. Outside a repository .gitignore files
// still count, from the project's root down.
func (s *Snapshot) scope(f *folder, h *handle) *gitScope {
	f.scopeOnce.Do(func() {
		g := s.inheritedScope(f)
		if i, found := f.find(ignoreFile); found && !g.ignored && f.entries[i].kind == regular {
			file := []member{{entry: f.at(i)}}
			if s.refresh(f, h, file); file[0].node == nil {
				g.ignore = g.ignore.With(g.path, []byte(file[0].text))
			}
		}
		g.rules = g.ignore.In(g.path)
		f.scope = g
	})
	return f.scope
}

func (s *Snapshot) inheritedScope(f *folder) *gitScope {
	if f.has(".git") {
		if repo := git.At(f.path); repo != nil {
			return s.repositoryScope(repo)
		}
	}
	if f.path == s.top || !paths.Within(s.top, f.path) {
		return &gitScope{tracks: func(string) bool { return false }}
	}
	parent, name := s.scopeAt(filepath.Dir(f.path)), filepath.Base(f.path)
	return &gitScope{
		tracks: parent.tracks, path: parent.below(name), ignore: parent.ignore,
		ignored: parent.ignored || parent.rules.Ignores(name, true),
	}
}
