package checkout

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// place returns where the copy has a path of the user's. What is outside the
// work tree, or ignored and not lent, stays where it is.
func (c *Copy) place(original string) string {
	relative, inside := paths.Below(c.source.Top, original)
	if !inside {
		// As after npm link, it may lead back in.
		if resolved := paths.Resolved(original); paths.Within(c.source.Top, resolved) {
			return c.place(resolved)
		}
		return original
	}
	stays := false
	for _, t := range c.trees {
		name, below := paths.Below(t.source.Top, original)
		for ; below && name != "." && name != "/"; name = path.Dir(name) {
			if t.lent[name] != nil {
				return filepath.Join(c.Top, relative)
			}
			stays = stays || t.ignored[name] && !t.dirs[name] && !t.files[name]
		}
	}
	if stays {
		return original
	}
	return filepath.Join(c.Top, relative)
}

// relocate applies place to every path in a variable's value or a file's text.
func (c *Copy) relocate(text string) string {
	pieces := strings.Split(text, c.source.Top)
	for i, piece := range pieces[1:] {
		end := strings.IndexAny(piece+"\n", ":;,'\"\r\n")
		top := c.source.Top
		if strings.HasPrefix(piece, " -") || paths.Within(c.Top, c.place(top+piece[:end])) {
			top = c.Top
		}
		pieces[i+1] = top + piece
	}
	return strings.Join(pieces, "")
}

// Environment returns env with the user's paths turned into the copy's. An active
// virtualenv outside the work tree is lent too, if it has the project as an editable install.
func (c *Copy) Environment(env []string) ([]string, error) {
	var active, lent string
	for _, entry := range env {
		if dir, ok := strings.CutPrefix(entry, "VIRTUAL_ENV="); ok && !paths.Within(c.source.Top, paths.Resolved(dir)) && c.isEditableIn(dir) {
			active, lent = filepath.Clean(dir), filepath.Join(c.home, "venv")
			if err := c.lendVenv(active, lent); err != nil {
				return nil, err
			}
		}
	}
	moved := make([]string, len(env))
	for i, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if name != "HOME" { // which a repository of dotfiles has for its top
			value = c.relocateList(value)
		}
		if active != "" && (name == "PATH" || name == "VIRTUAL_ENV") {
			value = strings.ReplaceAll(value, active, lent)
		}
		moved[i] = name + "=" + value
	}
	return c.withImportRoots(moved), nil
}

// relocateList also knows the paths that reach the work tree through a link, as $PWD may.
func (c *Copy) relocateList(value string) string {
	items := strings.Split(c.relocate(value), string(os.PathListSeparator))
	for i, item := range items {
		if filepath.IsAbs(item) {
			if placed := c.place(item); paths.Within(c.Top, placed) {
				items[i] = placed
			}
		}
	}
	return strings.Join(items, string(os.PathListSeparator))
}
