package checkout

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	root := os.DirFS(venv)
	unix, _ := fs.Glob(root, "lib/*/site-packages/*")
	windows, _ := fs.Glob(root, "Lib/site-packages/*")
	return slices.ContainsFunc(append(unix, windows...), func(name string) bool {
		if !namesSources(filepath.Base(name)) {
			return false
		}
		data, _ := fs.ReadFile(root, name)
		return c.relocate(string(data)) != string(data)
	})
}
