package detect

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/git"
)

// site is a directory that may hold a project. It is listed once, so that
// asking for a file that is not there costs nothing.
type site struct {
	root, dir string // dir is from root, with slashes
	entries   []fs.DirEntry
	texts     map[string]string
}

func openSite(root, dir string) *site {
	entries, _ := os.ReadDir(filepath.Join(root, dir)) // what cannot be listed shows no project
	return &site{root: root, dir: dir, entries: entries, texts: map[string]string{}}
}

func (s *site) below(dir string) *site { return openSite(s.root, path.Join(s.dir, dir)) }

func (s *site) path(name string) string { return filepath.Join(s.root, s.dir, name) }

// find returns the first entry that has one of the names, or "". A name may end in a star.
func (s *site) find(names ...string) string {
	for _, name := range names {
		start, open := strings.CutSuffix(name, "*")
		i, found := slices.BinarySearchFunc(s.entries, start, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
		if found || open && i < len(s.entries) && strings.HasPrefix(s.entries[i].Name(), start) {
			return s.entries[i].Name()
		}
	}
	return ""
}

func (s *site) has(names ...string) bool { return s.find(names...) != "" }

// firstOf returns the first of the paths that exists, or "".
func (s *site) firstOf(paths ...string) string {
	for _, name := range paths {
		if first, _, _ := strings.Cut(name, "/"); s.has(first) {
			if _, err := os.Stat(s.path(name)); err == nil {
				return name
			}
		}
	}
	return ""
}

// text returns a regular file's content, or "".
func (s *site) text(name string) string {
	text, known := s.texts[name]
	if !known && s.has(name) {
		if info, err := os.Stat(s.path(name)); err == nil && info.Mode().IsRegular() {
			data, _ := os.ReadFile(s.path(name))
			text = strings.TrimPrefix(string(data), "\uFEFF")
		}
		s.texts[name] = text
	}
	return text
}

// settings joins the files that have one of the names, less their # comments.
func (s *site) settings(globs ...string) string {
	var all strings.Builder
	for _, entry := range s.entries {
		if slices.ContainsFunc(globs, func(glob string) bool { ok, _ := path.Match(glob, entry.Name()); return ok }) {
			for line := range strings.Lines(s.text(entry.Name())) {
				line, _, _ = strings.Cut(line, "#")
				all.WriteString(line + "\n")
			}
		}
	}
	return all.String()
}

// automation is the text of the files in which a project names the tools that it runs.
func (s *site) automation() string {
	text := s.settings("Makefile", "[jJ]ustfile", "Taskfile.y*ml", ".pre-commit-config.yaml", ".gitlab-ci.yml", "lefthook.yml")
	if s.has(".github") {
		text += s.below(".github/workflows").settings("*.yml", "*.yaml")
	}
	return text
}

// mentions reports whether the text holds the name as a whole word.
func mentions(text, name string) bool {
	isLetter := func(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }
	for from := 0; ; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			return false
		}
		start := from + i
		from = start + len(name)
		if (start == 0 || !isLetter(text[start-1])) && (from == len(text) || !isLetter(text[from])) {
			return true
		}
	}
}

// subprojects returns the folders in which a repository of several projects
// keeps them. A folder that is neither a repository nor a project itself may
// hold anything, and has none.
func (s *site) subprojects(isProject bool) []*site {
	if !s.has(".git") && !isProject || isHome(s.root) {
		return nil
	}
	ignore := (*git.Ignore)(nil).With("", []byte(s.text(".gitignore")))
	var sites []*site
	for _, child := range s.folders(ignore) {
		sites = append(sites, child)
		switch child.dir {
		case "apps", "crates", "libs", "modules", "packages", "services":
			if !child.has("package.json", "go.mod", "Cargo.toml", "pyproject.toml") {
				sites = append(sites, child.folders(ignore)...)
			}
		}
	}
	return sites
}

func (s *site) folders(ignore *git.Ignore) (sites []*site) {
	rules := ignore.In(strings.TrimPrefix(s.dir, "."))
	for _, entry := range s.entries {
		if name := entry.Name(); entry.IsDir() && !isAside(name) && !rules.Ignores(name, true) {
			if child := s.below(name); !child.has(".git", "pyvenv.cfg") {
				sites = append(sites, child)
			}
		}
	}
	return sites
}

// isAside reports whether manifests in a folder of this name are not the project's to verify.
func isAside(name string) bool {
	switch name {
	case "node_modules", "vendor", "third_party", "target", "dist", "build", "out", "doc", "docs",
		"example", "examples", "fixtures", "fuzz", "template", "templates", "test", "testdata", "tests":
		return true
	}
	return name[0] == '.' || name[0] == '_'
}
