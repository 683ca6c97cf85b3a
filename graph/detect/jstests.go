package detect

import (
	"slices"
	"strings"
)

func (p *jsProject) tests() (gates []proposal) {
	for i, group := range groupMembers(p.members, func(m *jsSite) string { return strings.Join(p.testCommand(m), " ") }) {
		gate := proposal{name: "test", cost: costTest, command: words(group.line), needs: p.needs}
		if i > 0 {
			gate.name = "test-" + nameOf(group.dirs[0])
			gates = append(gates, p.only(gate, group.dirs)...)
			continue
		}
		// The largest group takes in the packages that have no tests yet, so that their first one is run.
		var tolerant bool
		if gate.command, tolerant = p.tolerant(gate.command); tolerant && p.dir == "." {
			group.dirs = append(group.dirs, p.where(func(m *jsSite) bool {
				return m.manifest.Scripts["test"] == "" && p.testRunner(m) == nil
			})...)
		}
		gates = p.spread(gate, group.dirs, "package.json")
	}
	script := p.manifest.Scripts["test"]
	if gates != nil && (isPlaceholder(script) || delegatesToMembers(script)) {
		return gates
	}
	if command := p.testCommand(p.jsSite); command != nil {
		gates = append(gates, proposal{name: rootName("test", gates), cost: costTest, command: command})
	}
	return gates
}

// tolerant lets a command pass in a package that has nothing for it to do, if it can.
func (p *jsProject) tolerant(command []string) (_ []string, ok bool) {
	switch {
	case p.uses("vitest") && hasWord(command, "vitest"), p.uses("jest") && hasWord(command, "jest"):
		return append(command, "--passWithNoTests"), true
	case p.manager() != "yarn" && (slices.Equal(command, p.script("test")) || slices.Equal(command, p.script("build"))):
		return slices.Insert(command, len(command)-1, "--if-present"), true
	}
	return command, false
}

// testCommand returns what runs a package's tests once, or nil.
func (p *jsProject) testCommand(m *jsSite) []string {
	scripts := m.manifest.Scripts
	script := strings.TrimSpace(scripts["test"])
	if isPlaceholder(script) {
		return p.testRunner(m)
	}
	found, once := hazardOf(scripts, "test"), runOnce(script)
	alone := scripts["pretest"] == "" && scripts["posttest"] == ""
	// A bare runner is started directly, which spares the package manager's start.
	// In a workspace it must be the one that the root provides for all.
	bare := slices.Contains([]string{"vitest run", "jest", "bun test", "node --test"}, script) && (m == p.jsSite || p.uses(once[0]))
	if alone && once != nil && (found != "" || bare) {
		return p.tool(strings.Join(once, " "))
	}
	if found == "" {
		return p.script("test")
	}
	command := p.testRunner(m)
	if once != nil {
		command = p.tool(strings.Join(once, " "))
	}
	for _, name := range []string{"test:run", "test:once", "test:ci"} {
		if scripts[name] != "" && hazardOf(scripts, name) == "" {
			return p.script(name)
		}
	}
	if command == nil {
		p.drafter.note("the test script in %s %s, so no gate runs those tests: add one", m.path("package.json"), found)
	} else {
		p.drafter.note("the test script in %s %s, so `%s` stands in for it", m.path("package.json"), found, strings.Join(command, " "))
	}
	return command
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
