package detect

import (
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// configName is the file that a draft becomes. The project's formatters have no say in it.
const configName = "hyperfixer.config.json"

// jsProject is a package and, if it is a workspace, its members.
type jsProject struct {
	*jsSite
	drafter *drafter
	members []*jsSite
	// needs is what a member's types and tests wait for.
	needs []string
}

func (d *drafter) draftJS(s *site) error {
	p, err := d.openJSProject(s)
	if err != nil {
		return err
	}
	gates := p.builds()
	gates = slices.Concat(gates, p.linters(), p.typeCheckers(), p.tests(), p.deeperTests())
	inputs := s.withNeighbours("package.json")
	for i := range gates {
		if gate := &gates[i]; gate.each == nil && gate.inputs == nil {
			if gate.inputs = inputs; p.needs != nil && gate.cost > costBuild {
				gate.needs = []string{"build"}
			}
		}
	}
	title := "JavaScript"
	if s.has("tsconfig.json") || p.where(func(m *jsSite) bool { return m.has("tsconfig.json") }) != nil {
		title = "TypeScript"
	}
	d.add(s, "js", title+" ("+p.manager()+")", gates)
	return nil
}

func (d *drafter) openJSProject(s *site) (*jsProject, error) {
	root, err := openJS(s, ".")
	if err != nil {
		return nil, err
	}
	p := &jsProject{jsSite: root, drafter: d}
	if !s.has("pnpm-workspace.yaml") && !strings.Contains(s.text("package.json"), `"workspaces"`) {
		return p, nil
	}
	dirs, err := d.memberDirs(s, JS)
	if err != nil {
		return nil, err
	}
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return dir == "." })
	p.members = make([]*jsSite, len(dirs))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, dir := range dirs {
		readers.Go(func() (err error) {
			p.members[i], err = openJS(s.below(dir), dir)
			return err
		})
	}
	return p, readers.Wait()
}

// where returns the directories of the members that meet a condition.
func (p *jsProject) where(meets func(*jsSite) bool) (dirs []string) {
	for _, member := range p.members {
		if meets(member) {
			dirs = append(dirs, member.from)
		}
	}
	return dirs
}

func (p *jsProject) spread(gate proposal, dirs []string, marker string) []proposal {
	return p.drafter.spread(p.site, gate, dirs, marker)
}

// only runs a gate in these members, and in none that is added later.
func (p *jsProject) only(gate proposal, dirs []string) []proposal {
	gates := p.spread(gate, dirs, "package.json")
	if gates[0].each != nil {
		gates[0].each = literals(dirs)
	}
	return gates
}

// builds builds the members that others import from build output, which would
// otherwise be checked against whatever was built last.
func (p *jsProject) builds() []proposal {
	imported := map[string]bool{}
	for _, member := range append([]*jsSite{p.jsSite}, p.members...) {
		for _, names := range []map[string]string{member.manifest.Dependencies, member.manifest.DevDependencies} {
			for name := range names {
				imported[name] = true
			}
		}
	}
	var outputs []string
	dirs := p.where(func(m *jsSite) bool {
		if !imported[m.manifest.Name] || m.builtInto() == "" {
			return false
		}
		if found := hazardOf(m.manifest.Scripts, "build"); found != "" || p.dir != "." {
			p.drafter.note("%s is imported from its build output, and no gate builds it", m.dir)
			return false
		}
		outputs = append(outputs, m.builtInto())
		return true
	})
	if dirs == nil {
		return nil
	}
	slices.Sort(outputs)
	p.needs = []string{"^build"}
	gate := proposal{name: "build", cost: costBuild, command: p.script("build"), needs: p.needs}
	// A folder that holds sources in one member must not leave its inputs.
	if outputs = slices.Compact(outputs); len(outputs) == 1 && outputs[0] != "lib" {
		gate.outputs = outputs
	}
	var tolerant bool
	if gate.command, tolerant = p.tolerant(gate.command); !tolerant {
		return p.only(gate, dirs)
	}
	return p.spread(gate, dirs, "package.json")
}

// rootName names the root's own gate beside the members'.
func rootName(name string, members []proposal) string {
	if len(members) > 0 {
		return name + "-root"
	}
	return name
}

// memberGroup is the members that share a command line.
type memberGroup struct {
	line string
	dirs []string
}

// groupMembers leaves out those whose line is "", and puts the largest group first.
func groupMembers(members []*jsSite, lineOf func(*jsSite) string) (groups []memberGroup) {
	index := map[string]int{}
	for _, member := range members {
		if line := lineOf(member); line != "" {
			if _, known := index[line]; !known {
				index[line], groups = len(groups), append(groups, memberGroup{line: line})
			}
			groups[index[line]].dirs = append(groups[index[line]].dirs, member.from)
		}
	}
	slices.SortStableFunc(groups, func(a, b memberGroup) int { return len(b.dirs) - len(a.dirs) })
	return groups
}
