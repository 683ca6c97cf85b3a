package checkout

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/paths"
)

const (
	venvMarker = "pyvenv.cfg"
	// largestScript tells a script that may name a path from a native program.
	largestScript = 256 << 10
)

// lendVenv makes a virtualenv of the copy's own, whose packages are links. Its
// scripts and editable installs are rewritten to name the copy.
func (c *Copy) lendVenv(from, to string) error {
	venv := strings.NewReplacer(from+string(filepath.Separator), to+string(filepath.Separator))
	rewrite := func(c *Copy, from, to string) error {
		info, err := os.Stat(from)
		if err != nil || info.Size() > largestScript {
			return makeLink(from, to)
		}
		data, err := os.ReadFile(from)
		if err != nil || bytes.IndexByte(data, 0) >= 0 {
			return makeLink(from, to)
		}
		return writeFile(to, []byte(venv.Replace(c.relocate(string(data)))), info.Mode())
	}
	var folder lender
	folder = func(c *Copy, from, to string) error {
		parent := filepath.Base(from)
		return c.mirror(from, to, func(entry fs.DirEntry) lender {
			switch name := entry.Name(); {
			case name == "__pycache__":
				return nil // it has the editable installs' finders, compiled
			case parent == "site-packages" && (entry.IsDir() || !namesSources(name)):
				return (*Copy).lendByLink
			case !entry.IsDir():
				return rewrite
			case leadsToPackages(name):
				return folder
			}
			return (*Copy).lendByLink
		})
	}
	return folder(c, from, to)
}

func leadsToPackages(dir string) bool {
	return slices.Contains([]string{"bin", "Scripts", "lib", "lib64", "Lib", "site-packages"}, dir) ||
		strings.HasPrefix(dir, "python") || strings.HasPrefix(dir, "pypy")
}

// namesSources reports whether a file in site-packages may be an editable install's.
func namesSources(name string) bool {
	return strings.HasSuffix(name, ".pth") || strings.HasSuffix(name, ".egg-link") || name[0] == '_' && strings.HasSuffix(name, ".py")
}

func (c *Copy) isEditableIn(venv string) bool {
	sites, _ := fs.Glob(os.DirFS(venv), "lib/*/site-packages")
	return slices.ContainsFunc(append(sites, "Lib/site-packages"), func(site string) bool {
		return c.importRoots(filepath.Join(venv, site)) != nil
	})
}

// importRoots returns the copy's folders from which Python would import what a
// site has as editable installs.
func (c *Copy) importRoots(site string) (roots []string) {
	entries, _ := os.ReadDir(site)
	for _, entry := range entries {
		if !namesSources(entry.Name()) {
			continue
		}
		data, _ := os.ReadFile(filepath.Join(site, entry.Name()))
		for text := range strings.FieldsFuncSeq(string(data), func(r rune) bool { return strings.ContainsRune("'\"\r\n", r) }) {
			if !filepath.IsAbs(text) {
				continue
			}
			root := c.place(filepath.Clean(text))
			if strings.HasSuffix(entry.Name(), ".py") && root != c.Top {
				root = filepath.Dir(root) // a finder names the package itself
			}
			if paths.Within(c.Top, root) && !slices.ContainsFunc(roots, func(above string) bool {
				return above == root || strings.HasSuffix(entry.Name(), ".py") && paths.Within(above, root)
			}) {
				roots = append(roots, root)
			}
		}
	}
	return roots
}

// withImportRoots puts the copy ahead of the editable installs that gates were seen to use.
func (c *Copy) withImportRoots(env []string) []string {
	var roots []string
	for _, site := range c.closed.Sites {
		roots = append(roots, c.importRoots(site)...)
	}
	if roots == nil {
		return env
	}
	env = slices.DeleteFunc(env, func(entry string) bool {
		own, found := strings.CutPrefix(entry, "PYTHONPATH=")
		if found {
			roots = append(filepath.SplitList(own), roots...)
		}
		return found
	})
	return append(env, "PYTHONPATH="+strings.Join(roots, string(os.PathListSeparator)))
}
