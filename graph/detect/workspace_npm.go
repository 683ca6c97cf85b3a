package detect

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// readJSWorkspace takes the union of what npm, pnpm and Deno would list.
func readJSWorkspace(s *memberSet) error {
	dirs, declared := []string{"."}, false
	for _, list := range [...]func(*memberSet) ([]string, bool, error){listNpm, listPnpm, listDeno} {
		listed, found, err := list(s)
		if err != nil {
			return err
		}
		dirs, declared = append(dirs, listed...), declared || found
	}
	if !declared {
		return nil
	}
	deno, err := s.denoManifest(".")
	if err != nil {
		return err
	}
	err = s.gather(dirs, func(node *memberNode) error {
		err := s.readPackageJSON(node)
		if err == nil && deno.Exists() {
			err = s.readDenoJSON(node)
		}
		node.Name = cmp.Or(node.Name, path.Base(node.Dir))
		return err
	})
	if root := s.byDir["."]; root != nil {
		root.Auxiliary = slices.ContainsFunc(s.nodes, func(n *memberNode) bool { return n != root && !n.Auxiliary })
		// A root often has the name of its main package, which is the one that others mean.
		if namesakes := s.byName[root.Name]; len(namesakes) > 1 {
			s.byName[root.Name] = slices.DeleteFunc(namesakes, func(n *memberNode) bool { return n == root })
		}
	}
	if err == nil && deno.Exists() {
		err = inParallel(len(s.nodes), func(i int) error { return s.readDenoImports(s.nodes[i]) })
	}
	return err
}

// listNpm serves Yarn and Bun too.
func listNpm(s *memberSet) (dirs []string, found bool, err error) {
	manifest, err := s.json("package.json")
	if err != nil {
		return nil, false, err
	}
	globs, found, err := memberGlobs("package.json", manifest, "workspaces", "packages")
	if !found {
		return nil, false, err
	}
	var include, exclude []string
	for _, glob := range globs {
		positive, negative := splitExclusions([]string{glob})
		// In npm, a later glob that an exclusion matches cancels the exclusion.
		exclude = slices.DeleteFunc(exclude, func(e string) bool { return positive != nil && matchesAnyGlob([]string{e}, positive[0]) })
		include, exclude = append(include, positive...), append(exclude, negative...)
	}
	dirs, err = s.listed("package.json", include, exclude)
	return dirs, true, err
}

// memberGlobs reads a list of globs that stands under key, or in an object there under inner.
func memberGlobs(source string, manifest gjson.Result, key, inner string) (globs []string, found bool, err error) {
	list := manifest.Get(key)
	if list.Type == gjson.Null {
		return nil, false, nil
	}
	if list.IsObject() {
		list = list.Get(inner)
	}
	for _, item := range list.Array() {
		if !list.IsArray() || item.Type != gjson.String {
			return nil, false, fmt.Errorf("%s: %q must be an array of strings", source, key)
		}
		globs = append(globs, strings.ReplaceAll(item.Str, `\`, "/"))
	}
	return globs, true, nil
}

func listPnpm(s *memberSet) (dirs []string, found bool, err error) {
	const source = "pnpm-workspace.yaml"
	data, err := s.manifest(source)
	if data == nil || err != nil {
		return nil, false, err
	}
	var workspace struct {
		Packages []string `yaml:"packages"`
	}
	if err := yaml.Unmarshal(data, &workspace); err != nil {
		return nil, false, fmt.Errorf("%s: %s", source, yaml.FormatError(err, false, false))
	}
	include, exclude := splitExclusions(workspace.Packages)
	dirs, err = s.listed(source, include, exclude)
	return dirs, true, err
}

// json reads an object, with comments as Bun and Deno allow. A missing file does not exist.
func (s *memberSet) json(name string) (gjson.Result, error) {
	data, err := s.manifest(name)
	if data == nil || err != nil {
		return gjson.Result{}, err
	}
	if !gjson.ValidBytes(data) {
		if data, err = hujson.Standardize(append(data, '\n')); err != nil {
			return gjson.Result{}, fmt.Errorf("%s: invalid JSON: %s", name, strings.TrimPrefix(err.Error(), "hujson: "))
		}
	}
	manifest := gjson.ParseBytes(data)
	if !manifest.IsObject() {
		return manifest, fmt.Errorf("%s: must be a JSON object", name)
	}
	return manifest, nil
}

func (s *memberSet) readPackageJSON(node *memberNode) error {
	manifest, err := s.json(path.Join(node.Dir, "package.json"))
	if !manifest.Exists() || err != nil {
		return err
	}
	node.found, node.names = true, make([]string, 0, 8)
	for key, value := range manifest.ForEach {
		switch key.Str {
		case "name":
			node.Name = value.Str
		case "dependencies", "devDependencies", "peerDependencies", "optionalDependencies":
			for name, spec := range value.ForEach {
				node.names = append(node.names, name.Str)
				s.addSpecifier(node, spec.Str)
			}
		}
	}
	return nil
}

// addSpecifier notes what a dependency's range points to, beyond its name.
func (s *memberSet) addSpecifier(node *memberNode, spec string) {
	protocol, target, _ := strings.Cut(spec, ":")
	switch {
	case strings.HasPrefix(spec, "."):
		node.paths = append(node.paths, s.resolve(node.Dir, spec))
	case protocol == "file", protocol == "link", protocol == "portal", protocol == "workspace" && strings.HasPrefix(target, "."):
		node.paths = append(node.paths, s.resolve(node.Dir, target))
	case protocol == "npm", protocol == "jsr":
		node.names = append(node.names, specifiedPackage(target))
	case protocol == "workspace" && strings.Trim(target, "*^~") != "":
		// An alias, or in Yarn a directory from the root.
		node.names = append(node.names, specifiedPackage(target))
		if strings.Contains(target, "/") && !strings.Contains(target, "@") {
			node.paths = append(node.paths, s.resolve(".", target))
		}
	}
}

// specifiedPackage cuts the range or the path from "@scope/name@1/path".
func specifiedPackage(spec string) string {
	spec = strings.TrimPrefix(spec, "/")
	start := 0
	if strings.HasPrefix(spec, "@") {
		start = strings.IndexByte(spec, '/') + 1
	}
	if end := strings.IndexAny(spec[start:], "@/"); end >= 0 {
		return spec[:start+end]
	}
	return spec
}
