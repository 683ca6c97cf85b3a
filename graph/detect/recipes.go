package detect

import (
	"fmt"
	"maps"
	"slices"
	"sync"
)

// Recipe names a kind of gate whose command each member of a workspace decides
// for itself, anew on every run. So a package that is added, or that changes its
// tools, is never judged by another's command.
type Recipe string

const (
	jsBuild    Recipe = "js-build"
	jsESLint   Recipe = "js-eslint"
	jsTypes    Recipe = "js-types"
	jsTest     Recipe = "js-test"
	pythonTest Recipe = "python-test"
)

// Recipes returns the name of every recipe.
func Recipes() []string {
	return []string{string(jsBuild), string(jsESLint), string(jsTypes), string(jsTest), string(pythonTest)}
}

// choice is what a recipe makes of one member: a command, or why none can do the work that it has.
type choice struct {
	command []string
	refusal string
}

// choices is by directory. A member with nothing to do has no entry.
type choices map[string]choice

// Cook applies recipes to the workspace at one root.
type Cook struct {
	js     func() (*jsProject, error)
	python func() (choices, error)
}

// NewCook reads nothing until a recipe needs it.
func NewCook(root string, members []Member) *Cook {
	members = slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return m.Auxiliary })
	d := &drafter{members: func() ([]Member, error) { return members, nil }}
	return &Cook{
		js: sync.OnceValues(func() (*jsProject, error) { return d.openJSProject(openSite(root, ".")) }),
		python: func() (choices, error) {
			top := openSite(root, ".")
			dirs, err := d.memberDirs(top, Python)
			return pythonSite{site: top}.memberTests(dirs), err
		},
	}
}

// Commands returns the command of each of dirs that has work for the recipe. It
// is an error if one has work that no command can safely do.
func (c *Cook) Commands(recipe Recipe, dirs []string) (map[string][]string, error) {
	all, err := c.choose(recipe)
	if err != nil {
		return nil, err
	}
	commands := make(map[string][]string, len(all))
	for _, dir := range dirs {
		if chosen := all[dir]; chosen.refusal != "" {
			return nil, fmt.Errorf(`%s: change the script, or leave the package out of "each" with "!"`, chosen.refusal)
		} else if chosen.command != nil {
			commands[dir] = chosen.command
		}
	}
	return commands, nil
}

func (c *Cook) choose(recipe Recipe) (choices, error) {
	if recipe == pythonTest {
		return c.python()
	}
	p, err := c.js()
	if err != nil {
		return nil, err
	}
	switch recipe {
	case jsBuild:
		return p.memberBuilds(), nil
	case jsESLint:
		return p.memberLinters(), nil
	case jsTypes:
		return p.memberTypeCheckers(), nil
	default:
		return p.memberTests(), nil
	}
}

// follow drafts a gate that applies a recipe, whose choices today are given, to the members of the workspace at s.
func (d *drafter) follow(s *site, gate proposal, recipe Recipe, today choices) (gates []proposal) {
	var refused []string
	for _, dir := range slices.Sorted(maps.Keys(today)) {
		switch chosen := today[dir]; {
		case chosen.refusal != "":
			d.note("%s, so no gate runs it: add one", chosen.refusal)
			refused = append(refused, dir)
		case s.dir != ".":
			gate.command = chosen.command
			gates = append(gates, d.spread(s, gate, []string{dir}, "")...)
		}
	}
	if s.dir != "." {
		return gates
	}
	gate.command, gate.recipe, gate.each = nil, recipe, []string{everyMember}
	if refused != nil {
		members, _ := d.memberDirs(s, JS) // only scripts are refused
		if members = slices.DeleteFunc(members, func(dir string) bool { return today[dir].refusal != "" }); len(members) == 0 {
			return nil
		}
		gate.each = s.globsFor(members, "package.json")
	}
	return []proposal{gate}
}
