package checkout

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// lender makes something of the user's, at from, appear at to in the copy.
type lender func(c *Copy, from, to string) error

// findDependencies picks what is installed from what git does not track. Build
// products are not lent: they were made from the working files.
func (t *tree) findDependencies(state *git.State) {
	t.lent, t.ignored = map[string]lender{}, map[string]bool{}
	offer := func(name string, lend lender) {
		if t.dirs[path.Dir(name)] && !t.dirs[name] && !t.files[name] {
			t.lent[name] = lend
		}
	}
	for i, entry := range slices.Concat(state.Ignored, state.Untracked) {
		name, ignored := strings.TrimSuffix(entry, "/"), i < len(state.Ignored)
		if ignored {
			t.ignored[name] = true
		}
		from := filepath.Join(t.source.Top, name)
		switch at := strings.Index("/"+name+"/", "/node_modules/"); {
		case at >= 0:
			offer(name[:at+len("node_modules")], (*Copy).lendModules)
		case path.Base(name) == venvMarker:
			offer(path.Dir(name), (*Copy).lendVenv)
		case !ignored:
		case exists(filepath.Join(from, venvMarker)):
			offer(name, (*Copy).lendVenv)
		case isVendored(name) && isDir(from):
			offer(name, (*Copy).lendModules)
		case isLocalSetting(path.Base(name)):
			if info, err := os.Stat(from); err == nil && info.Mode().IsRegular() {
				offer(name, (*Copy).lendFile)
			}
		}
	}
}

func isVendored(name string) bool {
	switch path.Base(name) {
	case "vendor", "bower_components", ".bundle", ".yarn", "Pods", "deps":
		return true
	}
	return path.Base(path.Dir(name)) == ".yarn"
}

// isLocalSetting reports whether an ignored file holds variables, or says what is installed.
func isLocalSetting(name string) bool {
	switch name {
	case ".npmrc", ".nvmrc", ".yarnrc", ".yarnrc.yml", ".tool-versions", "mise.toml", ".mise.toml",
		"go.work", "go.work.sum", "package-lock.json", "pnpm-lock.yaml", "bun.lockb", "install-state.gz":
		return true
	}
	return strings.HasPrefix(name, ".env") || strings.HasPrefix(name, ".pnp.") ||
		strings.HasSuffix(name, ".lock") || name[0] == '.' && strings.HasSuffix(name, "-version")
}

func (c *Copy) lend(t *tree) (err error) {
	for name, lend := range t.lent {
		// A link that leads nowhere has nothing to lend.
		if _, missing := os.Stat(filepath.Join(t.source.Top, name)); missing != nil {
			err = errors.Join(err, removeAll(filepath.Join(t.repo.Top, name)))
		} else {
			err = errors.Join(err, lend(c, filepath.Join(t.source.Top, name), filepath.Join(t.repo.Top, name)))
		}
	}
	return err
}

// mirror makes to a real folder, and fills it from the entries of from. Links
// are made to lead into the copy; choose says how to lend any other entry, or
// nil to leave it out.
func (c *Copy) mirror(from, to string, choose func(fs.DirEntry) lender) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	lenders := make(map[string]lender, len(entries))
	for _, entry := range entries {
		if entry.Type() == fs.ModeSymlink {
			lenders[entry.Name()] = (*Copy).lendLink
		} else if entry.IsDir() || entry.Type().IsRegular() {
			lenders[entry.Name()] = choose(entry)
		}
	}
	if err := keepOnly(to, func(name string) bool { return lenders[name] != nil }); err != nil {
		return err
	}
	for name, lend := range lenders {
		if lend != nil {
			err = errors.Join(err, lend(c, filepath.Join(from, name), filepath.Join(to, name)))
		}
	}
	return err
}

func (*Copy) lendFile(from, to string) error { return copyFile(from, to) }

func (*Copy) lendByLink(from, to string) error { return makeLink(from, to) }

// lendLink keeps a link's text where that leads to the right place, since the text is in keys.
func (c *Copy) lendLink(from, to string) error {
	text, err := os.Readlink(from)
	if err != nil {
		return err
	}
	// Without "..", a relative link stays within what is being lent.
	if !filepath.IsAbs(text) && !strings.Contains(text, "..") {
		return makeLink(text, to)
	}
	if target := c.place(paths.From(filepath.Dir(from), text)); target != paths.From(filepath.Dir(to), text) {
		text = target
	}
	return makeLink(text, to)
}
