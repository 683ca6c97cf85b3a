package detect

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

func (s *site) isPython() bool {
	return s.has("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "requirements-dev.txt", "Pipfile",
		"pytest.ini", "mypy.ini", "ruff.toml", ".ruff.toml")
}

// pythonSite is a Python project and the way to its tools.
type pythonSite struct {
	*site
	declared string // the text of its manifests
	venv     string // the virtualenv's folder of programs, if there is one
}

func (d *drafter) draftPython(s, top *site) error {
	p := pythonSite{
		site:     s,
		declared: s.settings("pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "Pipfile", "*requirements*.txt"),
		venv:     s.firstOf(".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts"),
	}
	var members []string
	if strings.Contains(p.declared, "uv.workspace") {
		var err error
		if members, err = d.memberDirs(s, Python); err != nil {
			return err
		}
	}
	for _, dir := range members {
		p.declared += s.below(dir).settings("pyproject.toml")
	}
	gates, tested := p.checkers(top.automation()), p.memberTests(members)
	_, rootIsTested := tested["."]
	delete(tested, ".")
	if test := p.test(len(tested) > 0); test.command != nil {
		// Tests at the root collect the members' too.
		if len(members) > 0 && s.has("uv.lock") && !rootIsTested && !s.has("tests", "test") && hasWord(test.command, "pytest") {
			gates = append(gates, d.follow(s, test, pythonTest, tested)...)
		} else {
			test.inputs = p.inputs()
			gates = append(gates, d.importFromTree(p, test))
		}
	}
	d.add(s, "python", "Python", gates)
	return nil
}

// memberTests runs pytest in the members that hold a file which it would collect.
func (p pythonSite) memberTests(members []string) choices {
	all, isMember := choices{}, map[string]bool{}
	for _, dir := range members {
		isMember[dir] = true
	}
	for _, dir := range members {
		found := p.below(dir).has("tests")
		_ = fs.WalkDir(globTree{root: p.path(dir)}, ".", func(name string, entry fs.DirEntry, err error) error {
			base := path.Base(name)
			// What cannot be listed is left for pytest to report.
			found = found || err != nil || strings.HasSuffix(base, "_test.py") || strings.HasPrefix(base, "test_") && path.Ext(base) == ".py"
			if found {
				return fs.SkipAll
			} else if entry.IsDir() && name != "." && isMember[path.Join(dir, name)] {
				return fs.SkipDir
			}
			return nil
		})
		if found {
			all[dir] = choice{command: p.command("pytest")}
		}
	}
	return all
}

// command starts a tool of the project's environment, and installs nothing.
func (p pythonSite) command(line string) []string {
	command := words(line)
	switch {
	case p.has("uv.lock"):
		return slices.Concat(words("uv run --no-sync --offline"), command)
	case p.venv != "" && p.firstOf(p.venv+"/"+command[0], p.venv+"/"+command[0]+".exe") != "":
		command[0] = p.venv + "/" + command[0]
	case p.has("poetry.lock"):
		return slices.Concat(words("poetry run"), command)
	}
	return command
}

// inputs adds the names and versions of what is installed, which a manifest only promises.
func (p pythonSite) inputs() []string {
	inputs := p.withNeighbours("pyproject.toml")
	if venv, ok := strings.CutSuffix(p.venv, "/bin"); ok {
		installed := venv + "/lib/*/site-packages/*.dist-info"
		if matches, _ := filepath.Glob(p.path(installed)); matches != nil {
			inputs = append(inputs, installed+"/WHEEL")
		}
	}
	return inputs
}

func (p pythonSite) checkers(automation string) (gates []proposal) {
	evidence := p.declared + p.settings("ruff.toml", ".ruff.toml") + automation
	usesRuff := p.has("ruff.toml", ".ruff.toml") || mentions(p.declared, "ruff") || mentions(automation, "ruff")
	formats := slices.ContainsFunc([]string{"ruff format", "ruff-format", "ruff.format", "[format]"}, func(sign string) bool {
		return strings.Contains(evidence, sign)
	})
	if usesRuff && formats {
		gates = append(gates, proposal{name: "format", cost: costFormat, command: p.command("ruff format --check ."), fix: p.command("ruff format .")})
	} else if strings.Contains(p.declared, "[tool.black]") {
		gates = append(gates, proposal{name: "format", cost: costFormat, command: p.command("black --check ."), fix: p.command("black .")})
	}
	if usesRuff {
		gates = append(gates, proposal{name: "lint", cost: costLint, command: p.command("ruff check --no-fix ."), fix: p.command("ruff check --fix .")})
	}
	if p.has("mypy.ini", ".mypy.ini") || mentions(p.declared, "mypy") {
		command := p.command("mypy")
		if !namesMypyTargets(p.settings("pyproject.toml", "setup.cfg", "mypy.ini", ".mypy.ini")) {
			command = append(command, ".")
		}
		gates = append(gates, proposal{name: "typecheck", cost: costTypes, command: command, inputs: p.inputs()})
	}
	return gates
}

// namesMypyTargets reports whether mypy's own section says what to check.
func namesMypyTargets(settings string) bool {
	var section string
	for line := range strings.Lines(settings) {
		key, _, _ := strings.Cut(line, "=")
		switch key = strings.TrimSpace(key); {
		case strings.HasPrefix(key, "["):
			section = key
		case section != "[mypy]" && section != "[tool.mypy]":
		case key == "files" || key == "packages" || key == "modules":
			return true
		}
	}
	return false
}

func (p pythonSite) test(membersHaveTests bool) proposal {
	gate := proposal{
		name: "test", cost: costTest, env: map[string]string{"PYTHONDONTWRITEBYTECODE": "1"},
		comment: "Python would trust old bytecode after an edit of the same size in the same second.",
	}
	dir := p.find("tests", "test")
	tests := p.site
	if dir != "" {
		tests = p.below(dir)
	}
	sample := tests.text(tests.find("test_*"))
	switch declared := p.has("pytest.ini", "conftest.py") || mentions(p.declared, "pytest"); {
	case declared && (p.has("uv.lock") || p.firstOf(p.venv+"/pytest") != "") && !membersHaveTests:
		gate.command = p.command("python -m pytest") // which also finds a package that is not installed
	case declared || tests.has("conftest.py") || mentions(sample, "pytest") || strings.Contains("\n"+sample, "\ndef test_"):
		gate.command = p.command("pytest")
	case mentions(sample, "unittest"):
		if gate.command = p.command("python3 -m unittest discover"); dir != "" && !tests.has("__init__.py") {
			gate.command = append(gate.command, "-s", dir)
		}
	}
	return gate
}
