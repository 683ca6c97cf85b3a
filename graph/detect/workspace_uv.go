package detect

import (
	"path"
	"strings"
	"unicode"
)

func readUVWorkspace(s *memberSet) error {
	root, _, err := s.toml("pyproject.toml")
	workspace := root.at("tool", "uv", "workspace")
	if !workspace.exists() || err != nil {
		return err
	}
	dirs, err := s.listed("pyproject.toml", workspace.at("members").texts(), workspace.at("exclude").texts())
	if err != nil {
		return err
	}
	if root.at("project").exists() {
		dirs = append(dirs, ".")
	}
	return s.gather(dirs, func(node *memberNode) error { return s.readPyproject(node, root) })
}

func (s *memberSet) readPyproject(node *memberNode, root tomlValue) error {
	manifest, found, err := s.toml(path.Join(node.Dir, "pyproject.toml"))
	if !found || err != nil {
		return err
	}
	node.found, node.Name = true, distributionName(manifest.at("project", "name").text())
	lists := []tomlValue{
		manifest.at("project", "dependencies"), manifest.at("build-system", "requires"), manifest.at("tool", "uv", "dev-dependencies"),
	}
	for _, groups := range [...]tomlValue{manifest.at("project", "optional-dependencies"), manifest.at("dependency-groups")} {
		for _, group := range groups.entries {
			lists = append(lists, group)
		}
	}
	for _, list := range lists {
		for _, requirement := range list.texts() {
			node.names = append(node.names, distributionName(requirement))
		}
	}
	for name, dir := range s.pathSources(".", root) {
		node.redirect(name, dir)
	}
	for name := range manifest.at("tool", "uv", "sources").entries {
		// Dynamic metadata declares dependencies where they cannot be read.
		if manifest.at("project", "dynamic").exists() && node.Dir != "." {
			node.names = append(node.names, distributionName(name))
		}
	}
	for _, dir := range s.pathSources(node.Dir, manifest) {
		node.paths = append(node.paths, dir)
	}
	return nil
}

// pathSources yields each distribution that dir's manifest takes from a directory.
func (s *memberSet) pathSources(dir string, manifest tomlValue) func(yield func(name, dir string) bool) {
	return func(yield func(name, dir string) bool) {
		for name, sources := range manifest.at("tool", "uv", "sources").entries {
			for _, source := range sources.items() {
				for _, written := range [...]string{source.at("path").text(), source.at("workspace").text()} {
					if written != "" && !yield(distributionName(name), s.resolve(dir, written)) {
						return
					}
				}
			}
		}
	}
}

// distributionName returns the name that starts a requirement, normalised as PEP 503 says.
func distributionName(requirement string) string {
	isSeparator := func(r rune) bool { return r == '-' || r == '_' || r == '.' }
	name := strings.ToLower(strings.TrimSpace(requirement))
	if end := strings.IndexFunc(name, func(r rune) bool { return !isSeparator(r) && !unicode.IsLetter(r) && !unicode.IsDigit(r) }); end >= 0 {
		name = name[:end]
	}
	return strings.Join(strings.FieldsFunc(name, isSeparator), "-")
}
