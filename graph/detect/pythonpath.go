package detect

import (
	"slices"
	"strings"
)

// importFromTree puts the project's sources first on the tests' import path.
// Left alone, Python takes any installed copy, and passes whatever the tree holds.
func (d *drafter) importFromTree(p pythonSite, test proposal) proposal {
	// uv and Poetry install the project as a link to the tree.
	if !p.isPackage() || p.has("uv.lock", "poetry.lock") || mentions(p.declared+p.settings("pytest.ini"), "pythonpath") {
		return test
	}
	if p.isCompiled() {
		d.note("%s has compiled parts, so its tests use the installed copy: make it editable (pip install -e), or build it in a gate", p.path("."))
		return test
	}
	dir := p.sourceDir()
	switch {
	case dir == "." && slices.Contains(test.command, "-m"): // which starts the path there
	case slices.Contains(test.command, "unittest"):
		test.env["PYTHONPATH"] = dir
	default:
		test.command = append(test.command, "-o", "pythonpath="+dir)
	}
	return test
}

// isPackage reports whether pip could have installed a copy of the project.
func (p pythonSite) isPackage() bool {
	return p.has("setup.py") || p.declares("[project]", "[build-system]", "[metadata]")
}

func (p pythonSite) isCompiled() bool {
	return p.declares("ext_modules", "ext-modules", "cffi_modules", "rust_extensions", "maturin", "scikit-build", "scikit_build", "mesonpy")
}

func (p pythonSite) declares(signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(p.declared, sign) })
}

// sourceDir returns the folder that the project's modules are imported from.
func (p pythonSite) sourceDir() string {
	for _, dir := range []string{"src", "lib"} {
		if p.has(dir) && p.below(dir).holdsModules(3) && !p.below(dir).has("__init__.py") {
			return dir
		}
	}
	return "."
}

// holdsModules looks into folders too, since a namespace package has no file of its own.
func (s *site) holdsModules(depth int) bool {
	for _, entry := range s.entries {
		if strings.HasSuffix(entry.Name(), ".py") || entry.IsDir() && depth > 0 && s.below(entry.Name()).holdsModules(depth-1) {
			return true
		}
	}
	return false
}
