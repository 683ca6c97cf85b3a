package detect

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
)

// The costs of the gates that a draft holds. All but mutation testing fit a pre-commit hook.
const (
	costFormat   = 1
	costLint     = 5
	costBuild    = 8
	costTypes    = 10
	costTypeTest = 20
	costTest     = 30
	costProperty = 40
	costMutation = 100
)

// Draft is the config that suits a project.
type Draft struct {
	// Text is the config. With nothing found, it is a template that verifies nothing.
	Text []byte
	// Stacks names what was found, such as "Go" or "TypeScript in web".
	Stacks []string
	// Gates lists the gates, in the config's order.
	Gates []Outline
	// Notes says what was left out, and why.
	Notes []string
}

// Outline is a drafted gate, in short.
type Outline struct {
	Name    string
	Command []string
	// Recipe stands in place of Command where each package has its own.
	Recipe Recipe
	// InEachPackage is set if the gate stands for a family.
	InEachPackage bool
}

// Empty reports whether no gate was found.
func (d *Draft) Empty() bool { return len(d.Stacks) == 0 }

// drafter collects the gates of the projects below one root.
type drafter struct {
	members  func() ([]Member, error)
	sections []section
	notes    []string
	// preamble keeps the project's formatters off the config.
	preamble []string
	// strictJSON is set if a tool of the project's would reject comments.
	strictJSON bool
}

// section is the gates of one stack in one directory.
type section struct {
	*site
	stack, title string
	gates        []proposal
}

// proposal is a gate as it will be written.
type proposal struct {
	name, comment          string
	cost                   int
	command, fix           []string
	recipe                 Recipe // in place of command
	dir                    string
	each                   []string
	inputs, files, outputs []string
	needs                  []string
	env                    map[string]string
	perFile, failOnOutput  bool
	disabled               bool
}

// Config drafts the config of the project at root, an absolute path. It reads
// a few files and starts no program. The error is a manifest that cannot be read.
func Config(root string) (*Draft, error) {
	d := &drafter{members: sync.OnceValues(func() ([]Member, error) { return Members(root) })}
	top := openSite(root, ".")
	if err := d.survey(top, top); err != nil {
		return nil, err
	}
	for _, s := range top.subprojects(len(d.sections) > 0) {
		if err := d.survey(s, top); err != nil {
			return nil, err
		}
	}
	draft := &Draft{Notes: d.notes}
	d.nameGates()
	for _, s := range d.sections {
		draft.Stacks = append(draft.Stacks, s.title)
		for _, gate := range s.gates {
			draft.Gates = append(draft.Gates, Outline{gate.name, gate.command, gate.recipe, gate.each != nil})
		}
	}
	draft.Text = d.render()
	return draft, nil
}

// survey drafts each stack at s that the top's own gates do not cover.
func (d *drafter) survey(s, top *site) error {
	atTop := s == top
	if s.has("package.json") && (atTop || !d.hasWorkspace(JS)) {
		if err := d.draftJS(s); err != nil {
			return err
		}
	}
	if s.has("deno.json", "deno.jsonc") && (atTop || !top.has("deno.json", "deno.jsonc")) {
		d.draftDeno(s)
	}
	if s.has("go.mod", "go.work") && (atTop || !top.has("go.work")) {
		if err := d.draftGo(s, top); err != nil {
			return err
		}
	}
	if s.isPython() && (atTop || !top.isPython()) {
		if err := d.draftPython(s, top); err != nil {
			return err
		}
	}
	if s.has("Cargo.toml") && (atTop || !top.isCargoWorkspace()) {
		return d.draftRust(s, top)
	}
	return nil
}

func (d *drafter) add(s *site, stack, title string, gates []proposal) {
	if len(gates) == 0 {
		return
	}
	if s.dir != "." {
		title += " in " + s.dir
	}
	for i := range gates {
		gate := &gates[i]
		if gate.each == nil {
			gate.dir = path.Join(s.dir, gate.dir)
		}
		if gate.inputs == nil {
			gate.inputs = []string{"auto"}
		}
	}
	slices.SortStableFunc(gates, func(a, b proposal) int { return cmp.Compare(a.cost, b.cost) })
	d.sections = append(d.sections, section{s, stack, title, gates})
}

func (d *drafter) note(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

// nameGates makes the names unique: "test" in a project of one stack, and
// "go-test" or "web-test" in a mix.
func (d *drafter) nameGates() {
	taken := map[string]bool{}
	for _, s := range d.sections {
		var prefix string
		if len(d.sections) > 1 && s.dir == "." {
			prefix = s.stack + "-"
		} else if len(d.sections) > 1 {
			prefix = nameOf(s.dir) + "-"
		}
		for i := range s.gates {
			gate := &s.gates[i]
			name := prefix + gate.name
			for n := 2; taken[name]; n++ {
				name = fmt.Sprintf("%s%s-%d", prefix, gate.name, n)
			}
			gate.name, taken[name] = name, true
			gate.needs = slices.Clone(gate.needs)
			for j, need := range gate.needs {
				bare := strings.TrimPrefix(need, "^")
				gate.needs[j] = strings.TrimSuffix(need, bare) + prefix + bare
			}
		}
	}
}

// nameOf turns a directory into a part of a gate's name that --only can take.
func nameOf(dir string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" ,:^*?[]{}\\!", r) {
			return '-'
		}
		return r
	}, path.Base(dir))
}

func words(line string) []string { return strings.Fields(line) }
