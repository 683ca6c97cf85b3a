// Package environ decides what of the environment a gate gets, what of it
// enters the gate's key, and what of it must not be written down.
package environ

import (
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/git"
)

// Variable is one entry of an environment.
type Variable struct{ Name, Value string }

// Env is an environment. It is never modified.
type Env struct {
	variables []Variable // sorted by name
	own       map[string]string
	withheld  map[string]string
	settings  *Settings
}

// Settings is what a project says of every gate's environment.
type Settings struct {
	// Ignore has globs for the names that stay out of keys.
	Ignore []string
	// Places are the project's root and then the repository's top, which no key may hold.
	Places []string
	// Copy, if set, is where gates run in place of the repository's top. Keys and
	// output name the top instead.
	Copy string
}

func (s *Settings) top() string { return s.Places[len(s.Places)-1] }

// New returns the environment that gates inherit from entries of the form NAME=VALUE.
func New(entries []string, settings *Settings) *Env {
	values := make(map[string]string, len(entries))
	withheld := map[string]string{}
	for _, entry := range entries {
		switch name, value, _ := strings.Cut(entry, "="); {
		case hasPrefix(canonical(name), remotePrefix):
			withheld[canonical(name)] = value
		// A hook's git variables would aim a gate's own git at the user's repository.
		case name != "" && !git.IsRepoVariable(name):
			values[canonical(name)] = value
		}
	}
	return &Env{variables: sorted(values), withheld: withheld, settings: settings}
}

// With returns the environment with a gate's own variables set.
func (e *Env) With(own map[string]string) *Env {
	if len(own) == 0 {
		return e
	}
	with := &Env{own: make(map[string]string, len(own)), withheld: e.withheld, settings: e.settings}
	values := make(map[string]string, len(e.variables)+len(own))
	for _, v := range e.variables {
		values[v.Name] = v.Value
	}
	for name, value := range own {
		with.own[canonical(name)] = value
	}
	maps.Copy(values, with.own)
	with.variables = sorted(values)
	return with
}

func sorted(values map[string]string) []Variable {
	variables := make([]Variable, 0, len(values))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		variables = append(variables, Variable{name, values[name]})
	}
	return variables
}

func canonical(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

// Get returns a variable's value, or "".
func (e *Env) Get(name string) string {
	i, found := slices.BinarySearchFunc(e.variables, name, func(v Variable, name string) int {
		return strings.Compare(v.Name, name)
	})
	if !found {
		return ""
	}
	return e.variables[i].Value
}

// Entries returns the environment of a command that runs in dir with the given PATH.
func (e *Env) Entries(dir, searchPath string) []string {
	entries := make([]string, 0, len(e.variables)+2)
	for _, v := range e.variables {
		if v.Name != "PATH" && v.Name != "PWD" {
			entries = append(entries, v.Name+"="+v.Value)
		}
	}
	if e.settings.Copy != "" {
		// The copy's packages are links, through which "uv run" and "pnpm run" would reinstall the user's.
		entries = append(entries, "UV_NO_SYNC=1", "pnpm_config_verify_deps_before_run=false", "npm_config_verify_deps_before_run=false")
	}
	return append(entries, "PATH="+searchPath, "PWD="+dir)
}

// Keyed returns the variables that enter a key, in order and without the
// project's place. PATH is left to KeyedPath.
func (e *Env) Keyed() []Variable {
	var keyed []Variable
	for _, v := range e.variables {
		if v.Name != "PATH" && e.isKeyed(v.Name) {
			keyed = append(keyed, Variable{v.Name, e.Portable(v.Value)})
		}
	}
	return keyed
}

func (e *Env) isKeyed(name string) bool {
	_, own := e.own[name]
	return own || !isNoise(name) && !e.isIgnored(name)
}

func (e *Env) isIgnored(name string) bool {
	return slices.ContainsFunc(e.settings.Ignore, func(glob string) bool {
		matched, _ := path.Match(canonical(glob), name)
		return matched
	})
}

// Portable replaces the project's place in text with a mark.
func (e *Env) Portable(text string) string {
	if e.settings.Copy != "" {
		text = replacePath(text, e.settings.Copy, e.settings.top())
	}
	for i, place := range e.settings.Places {
		if len(place) > 1 && strings.Contains(text, place) {
			text = replacePath(text, place, placeMark(i))
		}
	}
	return text
}

// replacePath leaves alone a longer name that merely starts with the path.
func replacePath(text, dir, mark string) string {
	pieces := strings.Split(text, dir)
	text = pieces[0]
	for _, rest := range pieces[1:] {
		if rest == "" || os.IsPathSeparator(rest[0]) || strings.IndexByte(":; ,=\"'", rest[0]) >= 0 {
			text += mark + rest
		} else {
			text += dir + rest
		}
	}
	return text
}
