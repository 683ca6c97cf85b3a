package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/runner/internal/process"
)

// localBin is where a project's own tools are installed, below any of its folders.
const localBin = "node_modules" + string(filepath.Separator) + ".bin"

// toolQuery is everything that decides which program a name stands for.
type toolQuery struct{ name, dir, searchPath, extensions string }

// tool is a program, with the interpreters that run it.
type tool struct {
	path  string
	chain []string
	err   error
}

// localBins returns the installed tools' folders from dir upwards, as the start of a PATH.
func (v *view) localBins(dir string) string {
	return v.searchPaths.Get(dir, func() string {
		var bins string
		if v.Has(dir, "node_modules") && v.Has(filepath.Join(dir, "node_modules"), ".bin") {
			bins = filepath.Join(dir, localBin) + string(os.PathListSeparator)
		}
		if len(v.Above(dir)) > 0 {
			bins += v.localBins(filepath.Dir(dir))
		}
		return bins
	})
}

// keyedPath returns a gate's PATH as it enters the key.
func (v *view) keyedPath(dir string, env *environment) string {
	bins := v.localBins(dir)
	inherited := env.Get("PATH")
	// Only a PATH that names such a folder can overlap with this gate's.
	query := inherited
	if strings.Contains(inherited, localBin) {
		query = bins + inherited
	}
	return env.Portable(bins) + v.keyedPaths.Get(query, func() string {
		own := filepath.SplitList(bins)
		return env.KeyedPath(func(dir string) bool { return strings.HasSuffix(dir, localBin) && slices.Contains(own, dir) })
	})
}

// tool finds the program that a command run in dir starts.
func (v *view) tool(name, dir string, env *environment) tool {
	query := toolQuery{name, dir, v.localBins(dir) + env.Get("PATH"), env.Get("PATHEXT")}
	if filepath.Base(name) == name && !slices.ContainsFunc(filepath.SplitList(query.searchPath), isRelative) {
		query.dir = v.Root // so that gates share the answer
	}
	return v.tools.Get(query, func() tool {
		path, err := query.find(query.name)
		if err != nil {
			return tool{err: err}
		}
		return tool{path: path, chain: v.withInterpreters(query, path)}
	})
}

// toolchain returns the programs and scripts that a command is seen to start.
func (v *view) toolchain(command []string, dir string, env *environment) *hashing.Tree {
	programs, scripts := delegates(command)
	files := v.existing(dir, scripts)
	for _, name := range append(programs, files...) {
		files = append(files, v.tool(name, dir, env).chain...)
	}
	return v.Files(dir, files)
}

// existing keeps the names of files: what looked like a script may be anything.
func (v *view) existing(dir string, names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !v.IsFile(paths.From(dir, name)) })
}

func isRelative(path string) bool { return !filepath.IsAbs(path) }

func (q toolQuery) find(name string) (string, error) {
	return process.LookPath(name, q.dir, []string{"PATH=" + q.searchPath, "PATHEXT=" + q.extensions})
}

// withInterpreters follows "#!" lines, through env too.
func (v *view) withInterpreters(query toolQuery, path string) []string {
	const longestChain = 8 // the kernel gives up sooner
	chain := []string{path}
	for len(chain) < longestChain {
		words := v.Shebang(chain[len(chain)-1])
		if len(words) == 0 {
			break
		}
		chain = append(chain, paths.From(query.dir, words[0]))
		if filepath.Base(words[0]) != "env" {
			continue
		}
		for _, word := range words[1:] {
			if word = strings.TrimPrefix(word, "-S"); word != "" && word[0] != '-' && !strings.Contains(word, "=") {
				if found, err := query.find(word); err == nil {
					chain = append(chain, found)
				}
				break
			}
		}
	}
	return chain
}
