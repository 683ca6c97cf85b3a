package checkout

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// lendModules lends a folder of packages with one link for each. Its own files
// say what is installed and are in keys, so they are copied.
func (c *Copy) lendModules(from, to string) error {
	return c.mirror(from, to, func(entry fs.DirEntry) lender {
		switch name := entry.Name(); {
		case !entry.IsDir():
			return (*Copy).lendFile
		case name == ".cache" || name == ".tmp" || strings.HasPrefix(name, ".vite"):
			return nil // made from the working files
		case name == ".pnpm" || name == ".bun":
			return (*Copy).lendStore
		case name == ".bin" || name[0] == '@':
			return (*Copy).lendModules
		case name == "composer" || name == "bin" && exists(filepath.Join(from, "autoload.php")):
			return (*Copy).lendWhole // it finds the project's classes from its own real path
		case c.closed.Packages || c.holdsWorkspaceLink(filepath.Join(from, name)):
			return (*Copy).lendWhole
		}
		return (*Copy).lendByLink
	})
}

// lendStore lends pnpm's folder of packages, each of which has its own links.
func (c *Copy) lendStore(from, to string) error {
	return c.mirror(from, to, func(entry fs.DirEntry) lender {
		switch {
		case !entry.IsDir():
			return (*Copy).lendFile
		case entry.Name() == "node_modules":
			return (*Copy).lendModules
		case c.closed.Packages || c.holdsWorkspaceLink(filepath.Join(from, entry.Name())):
			return (*Copy).lendWhole
		}
		return (*Copy).lendByLink
	})
}

// lendWhole copies a package. Node resolves from a file's real path, so
// through a link the package would reach the user's workspace.
func (c *Copy) lendWhole(from, to string) error {
	return c.mirror(from, to, func(entry fs.DirEntry) lender {
		if entry.IsDir() {
			return (*Copy).lendWhole
		}
		return (*Copy).lendFile
	})
}

// hasWorkspaceLinks reports whether any installed package could load a workspace package.
func (c *Copy) hasWorkspaceLinks() bool {
	for _, t := range c.trees {
		for name := range t.lent {
			dir := filepath.Join(t.source.Top, name)
			if filepath.Base(dir) == "node_modules" && (c.linksToWorkspace(dir) || c.holdsWorkspaceLink(filepath.Join(dir, ".pnpm"))) {
				return true
			}
		}
	}
	return false
}

// holdsWorkspaceLink reports whether a package's own node_modules links to working files.
func (c *Copy) holdsWorkspaceLink(pkg string) bool {
	return c.linksToWorkspace(filepath.Join(pkg, "node_modules"))
}

func (c *Copy) linksToWorkspace(modules string) bool {
	entries, _ := os.ReadDir(modules) // most packages have none
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		path := filepath.Join(modules, entry.Name())
		if entry.Type() != fs.ModeSymlink {
			return entry.Name()[0] == '@' && c.linksToWorkspace(path)
		}
		text, _ := os.Readlink(path)
		target, inside := paths.Below(c.source.Top, paths.From(modules, text))
		return inside && !strings.Contains(target, "node_modules/")
	})
}
