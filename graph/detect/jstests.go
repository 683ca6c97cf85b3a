package detect

import (
	"slices"
	"strings"
)

// tests takes whether the project has other gates. If so, it drafts the members'
// gate even while none has tests, so that their first one is run.
func (p *jsProject) tests(besideOthers bool) (gates []proposal) {
	today := p.memberTests()
	var own choice
	if script := p.manifest.Scripts["test"]; len(today) == 0 || !isPlaceholder(script) && !delegatesToMembers(script) {
		own = p.testCommand(p.jsSite)
	}
	if len(today) > 0 || len(p.members) > 0 && (besideOthers || own.command != nil) {
		gates = p.drafter.follow(p.site, proposal{name: "test", cost: costTest, needs: p.needs}, jsTest, today)
	}
	if own.refusal != "" {
		p.drafter.note("%s, so no gate runs those tests: add one", own.refusal)
	} else if own.command != nil {
		gates = append(gates, proposal{name: rootName("test", gates), cost: costTest, command: own.command})
	}
	return gates
}

// memberTests gives a member with no script and no runner of its own the
// runner that others take from the root, in case it has tests all the same.
func (p *jsProject) memberTests() choices {
	all := p.choose(p.testCommand)
	for _, runner := range []string{"vitest run", "jest"} {
		name := words(runner)[0]
		if !p.uses(name) || !slices.ContainsFunc(p.members, func(m *jsSite) bool { return hasWord(all[m.from].command, name) }) {
			continue
		}
		for _, m := range p.members {
			if _, chosen := all[m.from]; !chosen && m.manifest.Scripts["test"] == "" {
				all[m.from] = choice{command: p.tool(runner + " --passWithNoTests")}
			}
		}
	}
	return all
}

// testCommand returns what runs a package's tests once.
func (p *jsProject) testCommand(m *jsSite) choice {
	scripts := m.manifest.Scripts
	script := strings.TrimSpace(scripts["test"])
	if isPlaceholder(script) {
		return choice{command: p.testRunner(m)}
	}
	found, once := hazardOf(scripts, "test"), runOnce(script)
	alone := scripts["pretest"] == "" && scripts["posttest"] == ""
	// A bare runner is started directly, which spares the package manager's start.
	// In a workspace it must be the one that the root provides for all.
	bare := slices.Contains([]string{"vitest run", "jest", "bun test", "node --test"}, script) && (m == p.jsSite || p.uses(once[0]))
	if alone && once != nil && (found != "" || bare) {
		return choice{command: p.tool(strings.Join(once, " "))}
	}
	if found == "" {
		return choice{command: p.script("test")}
	}
	command := p.testRunner(m)
	if once != nil {
		command = p.tool(strings.Join(once, " "))
	}
	for _, name := range []string{"test:run", "test:once", "test:ci"} {
		if scripts[name] != "" && hazardOf(scripts, name) == "" {
			return choice{command: p.script(name)}
		}
	}
	if command == nil {
		return m.refuse("test", found)
	}
	p.drafter.note("the test script in %s %s, so `%s` stands in for it", m.path("package.json"), found, strings.Join(command, " "))
	return choice{command: command}
}

// testRunner returns the runner that a package is seen to use, whatever its scripts say.
func (p *jsProject) testRunner(m *jsSite) []string {
	switch {
	case m.uses("vitest") || m.has("vitest.config.*"):
		return p.tool("vitest run")
	case m.uses("jest") || m.has("jest.config.*"):
		return p.tool("jest")
	case p.manager() == "bun" && m.hasTestFiles():
		return words("bun test")
	}
	return nil
}

func (p *jsSite) hasTestFiles() bool {
	entries := p.entries
	if p.has("src") {
		entries = slices.Concat(entries, p.below("src").entries)
	}
	for _, entry := range entries {
		name := entry.Name()
		if name == "test" || name == "tests" || name == "__tests__" || strings.Contains(name, ".test.") || strings.Contains(name, ".spec.") {
			return true
		}
	}
	return false
}

// deeperTests returns the gates for type tests, property tests and mutation testing.
func (p *jsProject) deeperTests() (gates []proposal) {
	runner := p.testRunner(p.jsSite)
	if dir := p.firstOf("test/types", "tests/types", "test-d", "type-tests"); dir != "" {
		gate := proposal{name: "typetest", cost: costTypeTest}
		switch tests := p.below(dir); {
		case tests.has("tsconfig.json"):
			gate.command = p.tool("tsc --noEmit --pretty false -p " + dir)
		case p.uses("tsd"):
			gate.command = p.tool("tsd")
		case hasWord(runner, "vitest"):
			gate.command = slices.Concat(runner, []string{"--typecheck", "--passWithNoTests", dir})
		case runner != nil && (&jsSite{site: tests}).hasTestFiles():
			gate.command = slices.Concat(runner, []string{dir})
		}
		if gate.command != nil {
			gates = append(gates, gate)
		}
	}
	if dir := p.firstOf("test/property", "tests/property", "test/properties", "tests/properties", "test/pbt", "tests/pbt"); dir != "" && runner != nil {
		gates = append(gates, proposal{name: "pbt", cost: costProperty, command: slices.Concat(runner, []string{dir})})
	}
	if p.uses("@stryker-mutator/core") || p.has("stryker.conf*", ".stryker.conf*") {
		gates = append(gates, proposal{
			name: "mutation", cost: costMutation, command: p.tool("stryker run --incremental"), disabled: true,
			comment: "Slow, so it runs only when --only names it.",
		})
	}
	return gates
}
