package detect

import "path"

func (p *jsProject) linters() (gates []proposal) {
	if p.formatsWithPrettier() {
		gates = append(gates, p.prettier())
	}
	count := 0
	lint := func(tool, check, fix string) proposal {
		gate := proposal{name: "lint", cost: costLint, command: p.tool(check), fix: p.tool(fix)}
		if count++; count > 1 {
			gate.name = tool
		}
		return gate
	}
	if p.uses("@biomejs/biome") || p.has("biome.json", "biome.jsonc") {
		const options = " --no-errors-on-unmatched --files-ignore-unknown=true {changed}"
		gate := lint("biome", "biome check"+options, "biome check --write"+options)
		gate.files = []string{"**", "!" + configName}
		gates, p.drafter.strictJSON = append(gates, gate), true
	}
	if p.uses("oxlint") || p.has(".oxlintrc.json") {
		gates = append(gates, lint("oxlint", "oxlint", "oxlint --fix"))
	}
	if p.hasESLint() {
		gates = append(gates, lint("eslint", "eslint .", "eslint --fix ."))
	} else if today := p.memberLinters(); len(today) > 0 {
		gates = append(gates, p.follow(lint("eslint", "eslint .", "eslint --fix ."), jsESLint, today)...)
	}
	if count == 0 {
		gates = append(gates, p.lintScript()...)
	}
	return gates
}

// lintScript stands in for a linter that is not known.
func (p *jsProject) lintScript() []proposal {
	scripts := p.manifest.Scripts
	if scripts["lint"] == "" || delegatesToMembers(scripts["lint"]) {
		return nil
	}
	if found := hazardOf(scripts, "lint"); found != "" {
		p.drafter.note("no lint gate, since %s", p.refuse("lint", found).refusal)
		return nil
	}
	gate := proposal{name: "lint", cost: costLint, command: p.script("lint")}
	for _, name := range []string{"lint:fix", "lint-fix", "fix:lint"} {
		if found := hazardOf(scripts, name); scripts[name] != "" && (found == "" || found == rewrites) {
			gate.fix = p.script(name)
			break
		}
	}
	return []proposal{gate}
}

func (p *jsProject) memberLinters() choices {
	return p.choose(func(m *jsSite) choice {
		if !m.hasESLint() {
			return choice{}
		}
		return choice{command: p.tool("eslint .")}
	})
}

func (p *jsProject) typeChecker(m *jsSite) []string {
	tool := "tsc"
	if m.uses("vue-tsc") {
		tool = "vue-tsc"
	}
	if len(m.tsconfig.References) > 0 {
		return p.tool(tool + " -b --pretty false")
	}
	return p.tool(tool + " --noEmit --pretty false")
}

// memberTypeCheckers leaves to the root the members that its tsconfig refers to.
func (p *jsProject) memberTypeCheckers() choices {
	referenced := map[string]bool{}
	for _, reference := range p.tsconfig.References {
		dir := path.Clean(reference.Path)
		if path.Ext(dir) == ".json" {
			dir = path.Dir(dir)
		}
		referenced[dir] = true
	}
	return p.choose(func(m *jsSite) choice {
		if !m.has("tsconfig.json") || referenced[m.from] {
			return choice{}
		}
		return choice{command: p.typeChecker(m)}
	})
}

func (p *jsProject) typeCheckers() []proposal {
	gate := proposal{name: "typecheck", cost: costTypes, needs: p.needs}
	if p.needs == nil && p.where(func(m *jsSite) bool { return len(m.tsconfig.References) > 0 }) != nil {
		gate.needs = []string{"^typecheck"} // or two would build the same reference at once
	}
	gates := p.follow(gate, jsTypes, p.memberTypeCheckers())
	// Beside members with their own, a tsconfig that names no files is only their base.
	if p.has("tsconfig.json") && (gates == nil || len(p.tsconfig.References) > 0 || p.tsconfig.Include != nil || p.tsconfig.Files != nil) {
		gates = append(gates, proposal{name: rootName("typecheck", gates), cost: costTypes, command: p.typeChecker(p.jsSite)})
	}
	return gates
}
