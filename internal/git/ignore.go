package git

import (
	"path/filepath"
	"slices"
)

// Ignore is a stack of ignore files. It is immutable, so it may be shared
// between goroutines. A nil *Ignore ignores nothing.
type Ignore struct {
	blocks []*block // the strongest first
	fold   bool     // core.ignoreCase
}

// Excludes returns the rules that lie beneath every .gitignore: those of
// core.excludesFile and of info/exclude.
func (r *Repo) Excludes() *Ignore {
	config := r.readConfig()
	ig := &Ignore{fold: config.ignoreCase}
	for _, path := range [...]string{config.excludesFile, filepath.Join(r.CommonDir, "info", "exclude")} {
		data, _ := readRegular(path) // git passes over an unreadable one too
		ig = ig.With("", data)
	}
	return ig
}

// With returns ig overlaid with the .gitignore found in dir, a slash path from
// the top of the repository ("" for the top).
func (ig *Ignore) With(dir string, gitignore []byte) *Ignore {
	rules := parseRules(string(gitignore))
	if len(rules) == 0 {
		return ig
	}
	if ig == nil {
		ig = &Ignore{}
	}
	var blocks []*block
	for chunk := range slices.Chunk(rules, blockSize) {
		blocks = append(blocks, newBlock(dir, chunk, ig.fold))
	}
	slices.Reverse(blocks)
	return &Ignore{blocks: append(blocks, ig.blocks...), fold: ig.fold}
}

// Folder holds the rules for the entries of one directory. The zero Folder
// ignores nothing.
type Folder struct {
	layers []layer
}

type layer struct {
	block  *block
	active uint64
}

// In prepares the rules for the entries of dir, a slash path from the top.
func (ig *Ignore) In(dir string) Folder {
	if ig == nil {
		return Folder{}
	}
	layers := make([]layer, 0, len(ig.blocks))
	for _, b := range ig.blocks {
		if active := b.activeIn(dir); active != 0 {
			layers = append(layers, layer{b, active})
		}
	}
	return Folder{layers}
}

// Ignores reports whether the rules exclude the entry; a link to a directory
// is not one. The caller must know if a parent is ignored or the entry tracked.
func (f Folder) Ignores(name string, isDir bool) bool {
	if name == "" {
		return false
	}
	for _, l := range f.layers {
		if r := l.block.lastMatch(l.active, name, isDir); r != nil {
			return !r.negated
		}
	}
	return false
}
