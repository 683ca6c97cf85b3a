package runner

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// looksLikeConfig knows a tool's config where "files" matches it, as "**/*.js"
// does eslint.config.js.
func looksLikeConfig(file string) bool {
	name := path.Base(file)
	stem, _, _ := strings.Cut(name, ".")
	return stem == "" || strings.Contains(name, "config") || strings.HasSuffix(name, ".toml") ||
		slices.Contains([]string{"package", "biome", "deno", "dprint", "setup", "tox", "analysis_options"}, stem)
}

// configFiles returns the files that may steer a perFile tool's verdict on the
// others: what looks like a config, and those of its own files that a config
// names. From the tool's own config, it follows what those name in turn.
func (t *task) configFiles(own map[string]hashing.Digest) map[string]bool {
	configs := map[string]bool{}
	for _, label := range [...]string{inputsLabel, filesLabel} {
		for e := range t.seen(label).Entries() {
			if e.Mode.IsRegular() && looksLikeConfig(e.Path) {
				configs[e.Path] = true
			}
		}
	}
	byImportPath := make(map[string][]string, len(own))
	for file := range own {
		bare := strings.TrimSuffix(file, path.Ext(file))
		for _, name := range slices.Compact([]string{file, bare, strings.TrimSuffix(bare, "/index")}) {
			byImportPath[name] = append(byImportPath[name], file)
		}
	}
	named, followed := map[string]bool{}, map[string]bool{}
	var visit func(config string, follow bool)
	visit = func(config string, follow bool) {
		for _, word := range t.wordsIn(config) {
			for _, file := range byImportPath[path.Join(path.Dir(config), word)] {
				if named[file] = true; follow && !followed[file] {
					followed[file] = true
					visit(file, true)
				}
			}
		}
	}
	for config := range configs {
		named[config] = true
		visit(config, strings.Contains(path.Base(config), t.toolName()))
	}
	return named
}

func (t *task) toolName() string { return filepath.Base(t.Gate.Command[0]) }

// wordsIn returns what may be paths in a file. A package's manifest names its
// sources too, so there only the lines that mention the tool count.
func (t *task) wordsIn(file string) (words []string) {
	const longestConfig = 1 << 20
	name := filepath.Join(t.dir, file)
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > longestConfig {
		return nil
	}
	data, _ := os.ReadFile(name)
	for line := range strings.Lines(string(data)) {
		if path.Base(file) != "package.json" || strings.Contains(line, t.toolName()) {
			words = append(words, strings.FieldsFunc(line, func(r rune) bool {
				return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("./@_-", r)
			})...)
		}
	}
	return words
}
