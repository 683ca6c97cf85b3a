package detect

import (
	"path"
	"slices"
	"strings"
)

func readCargoWorkspace(s *memberSet) error {
	root, _, err := s.toml("Cargo.toml")
	workspace := root.at("workspace")
	if !workspace.exists() || err != nil {
		return err
	}
	members := workspace.at("members").texts()
	dirs, err := s.listed("Cargo.toml", members, nil)
	if err != nil {
		return err
	}
	// Exclusions are directories, not globs, and yield to a member named in full.
	excluded := func(dir string) bool {
		return liesWithin(dir, workspace.at("exclude").texts()) && !liesWithin(dir, members)
	}
	dirs = append(slices.DeleteFunc(dirs, excluded), ".")
	patches := s.patchedCrates(root)
	err = s.gather(slices.Concat(dirs, patches), func(node *memberNode) error { return s.readCrate(node, root) })
	// A path dependency inside the root is a member, listed or not.
	for _, node := range s.nodes {
		node.Auxiliary = !node.found || liesOutside(node.Dir) || excluded(node.Dir)
	}
	// Any member may reach a patch through a registry's crates.
	for _, dir := range patches {
		if patch := s.byDir[dir]; patch != nil {
			patch.Shared, patch.Auxiliary = true, !slices.Contains(dirs, dir) || liesOutside(dir)
		}
	}
	return err
}

func liesWithin(dir string, parents []string) bool {
	return slices.ContainsFunc(parents, func(parent string) bool { return strings.HasPrefix(dir+"/", path.Clean(parent)+"/") })
}

func (s *memberSet) readCrate(node *memberNode, root tomlValue) error {
	manifest, _, err := s.toml(path.Join(node.Dir, "Cargo.toml"))
	if !manifest.at("package").exists() || err != nil {
		return err
	}
	node.found, node.Name = true, manifest.at("package", "name").text()
	sections := []tomlValue{manifest}
	for _, target := range manifest.at("target").entries {
		sections = append(sections, target)
	}
	for _, section := range sections {
		for _, table := range [...]string{"dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies"} {
			for name, dependency := range section.at(table).entries {
				if dependency.at("workspace").exists() {
					s.addCrateDependency(node, ".", name, root.at("workspace", "dependencies", name))
				} else {
					s.addCrateDependency(node, node.Dir, name, dependency)
				}
			}
		}
	}
	return nil
}

func (s *memberSet) addCrateDependency(node *memberNode, from, name string, dependency tomlValue) {
	if renamed := dependency.at("package").text(); renamed != "" {
		name = renamed
	}
	node.names = append(node.names, name)
	if dir := dependency.at("path").text(); dir != "" {
		node.paths = append(node.paths, s.resolve(from, dir))
	}
}

// patchedCrates returns the directories that stand in for a registry's crates.
func (s *memberSet) patchedCrates(root tomlValue) (dirs []string) {
	tables := []tomlValue{root.at("replace")}
	for _, registry := range root.at("patch").entries {
		tables = append(tables, registry)
	}
	for _, table := range tables {
		for _, patch := range table.entries {
			if dir := patch.at("path").text(); dir != "" {
				dirs = append(dirs, s.resolve(".", dir))
			}
		}
	}
	return dirs
}
