package detect

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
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

// Cook applies recipes to the workspaces at and below one root.
type Cook struct {
	root     string
	drafters map[string]*drafter // by the workspace's directory
	projects map[string]*jsProject
}

// NewCook takes the members of the workspaces at root, and reads nothing until a recipe needs it.
func NewCook(root string, members []Member) *Cook {
	members = slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return m.Auxiliary })
	top := &drafter{members: func() ([]Member, error) { return members, nil }}
	return &Cook{root: root, drafters: map[string]*drafter{".": top}, projects: map[string]*jsProject{}}
}

// Commands returns the command of each of dirs that has work for the recipe. It
// is an error if one has work that no command can safely do.
func (c *Cook) Commands(recipe Recipe, dirs []string) (map[string][]string, error) {
	all, err := c.chooseAround(recipe, dirs)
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

// chooseAround asks the workspace at the root and, for dirs that are none of its members, those above them.
func (c *Cook) chooseAround(recipe Recipe, dirs []string) (choices, error) {
	members, _ := c.drafters["."].members()
	atTop, workspaces := map[string]bool{}, map[string]bool{".": true}
	for _, member := range members {
		atTop[member.Dir] = atTop[member.Dir] || (member.Kind == Python) == (recipe == pythonTest)
	}
	for _, dir := range dirs {
		for up := dir; !atTop[dir] && up != "." && path.Base(up) != ".."; up = path.Dir(up) {
			workspaces[up] = true
		}
	}
	all := choices{}
	for _, workspace := range slices.Sorted(maps.Keys(workspaces)) {
		chosen, err := c.choose(recipe, workspace)
		if err != nil {
			return nil, err
		}
		for dir := range chosen {
			all[path.Join(workspace, dir)] = chosen[dir]
		}
	}
	return all, nil
}

func (c *Cook) choose(recipe Recipe, workspace string) (_ choices, err error) {
	s, d := openSite(filepath.Join(c.root, workspace), "."), c.drafters[workspace]
	if d == nil {
		d = &drafter{members: sync.OnceValues(func() ([]Member, error) { return Members(s.root) })}
		c.drafters[workspace] = d
	}
	if recipe == pythonTest {
		dirs, err := d.memberDirs(s, Python)
		return pythonSite{site: s}.memberTests(dirs), err
	}
	p := c.projects[workspace]
	if p == nil {
		if !s.has("package.json", "pnpm-workspace.yaml") {
			return choices{}, nil
		} else if p, err = d.openJSProject(s); err != nil {
			return nil, err
		}
		c.projects[workspace] = p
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
func (d *drafter) follow(s *site, gate proposal, recipe Recipe, today choices) []proposal {
	kind, marker := JS, "package.json"
	if recipe == pythonTest {
		kind, marker = Python, "pyproject.toml"
	}
	all, _ := d.memberDirs(s, kind) // the choices were made from them
	var dirs []string
	for _, dir := range all {
		if refusal := today[dir].refusal; refusal != "" {
			d.note("%s, so no gate runs it: add one", refusal)
		} else {
			dirs = append(dirs, dir)
		}
	}
	if dirs == nil {
		return nil
	}
	gate.command, gate.recipe = nil, recipe
	gates := d.spread(s, gate, kind, dirs, marker)
	if s.dir == "." && len(dirs) < len(all) {
		gates[0].each = s.globsFor(dirs, marker)
	}
	return gates
}
