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
	gates = slices.Concat(gates, p.linters(), p.typeCheckers())
	gates = slices.Concat(gates, p.tests(len(gates) > 0), p.deeperTests())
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

// choose asks for each member's command.
func (p *jsProject) choose(of func(*jsSite) choice) choices {
	all := choices{}
	for _, member := range p.members {
		if chosen := of(member); chosen.command != nil || chosen.refusal != "" {
			all[member.from] = chosen
		}
	}
	return all
}

// follow drafts nothing for a recipe that no member has work for.
func (p *jsProject) follow(gate proposal, recipe Recipe, today choices) []proposal {
	if len(today) == 0 {
		return nil
	}
	return p.drafter.follow(p.site, gate, recipe, today)
}

// memberBuilds builds the members that others import from build output, which
// would otherwise be checked against whatever was built last.
func (p *jsProject) memberBuilds() choices {
	imported := map[string]bool{}
	for _, member := range append([]*jsSite{p.jsSite}, p.members...) {
		for _, names := range []map[string]string{member.manifest.Dependencies, member.manifest.DevDependencies} {
			for name := range names {
				imported[name] = true
			}
		}
	}
	return p.choose(func(m *jsSite) choice {
		if !imported[m.manifest.Name] || m.builtInto() == "" {
			return choice{}
		} else if found := hazardOf(m.manifest.Scripts, "build"); found != "" {
			return m.refuse("build", found)
		}
		return choice{command: p.script("build")}
	})
}

func (p *jsProject) builds() []proposal {
	today := p.memberBuilds()
	var outputs []string
	for _, m := range p.members {
		if _, built := today[m.from]; built && p.dir != "." {
			p.drafter.note("%s is imported from its build output, and no gate builds it", m.dir)
		} else if built {
			outputs = append(outputs, m.builtInto())
		}
	}
	if outputs == nil {
		return nil
	}
	slices.Sort(outputs)
	gate := proposal{name: "build", cost: costBuild, needs: []string{"^build"}}
	// A folder that holds sources in one member must not leave its inputs.
	if outputs = slices.Compact(outputs); len(outputs) == 1 && outputs[0] != "lib" {
		gate.outputs = outputs
	}
	gates := p.follow(gate, jsBuild, today)
	if gates != nil {
		p.needs = gate.needs
	}
	return gates
}

// rootName names the root's own gate beside the members'.
func rootName(name string, members []proposal) string {
	if len(members) > 0 {
		return name + "-root"
	}
	return name
}
