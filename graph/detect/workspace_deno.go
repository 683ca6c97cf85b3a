package detect

import (
	"cmp"
	"os"
	"path"
	"strings"

	"github.com/tidwall/gjson"
)

func (s *memberSet) denoManifest(dir string) (gjson.Result, error) {
	manifest, err := s.json(path.Join(dir, "deno.json"))
	if manifest.Exists() || err != nil {
		return manifest, err
	}
	return s.json(path.Join(dir, "deno.jsonc"))
}

func listDeno(s *memberSet) (dirs []string, found bool, err error) {
	manifest, err := s.denoManifest(".")
	if err != nil {
		return nil, false, err
	}
	globs, found, err := memberGlobs("deno.json", manifest, "workspace", "members")
	if !found {
		return nil, false, err
	}
	include, exclude := splitExclusions(globs)
	dirs, err = s.listed("deno.json", include, exclude)
	return dirs, true, err
}

func (s *memberSet) readDenoJSON(node *memberNode) error {
	manifest, err := s.denoManifest(node.Dir)
	if !manifest.Exists() || err != nil {
		return err
	}
	node.found = true
	if name := manifest.Get("name").Str; name != "" {
		node.redirect(name, node.Dir)
		node.Name = cmp.Or(node.Name, name)
	}
	for _, spec := range manifest.Get("imports").ForEach {
		s.addSpecifier(node, spec.Str)
	}
	return nil
}

// readDenoImports finds the edges that Deno lets members leave undeclared. Any
// quoted text that names a member or leads into one counts as an import.
func (s *memberSet) readDenoImports(node *memberNode) error {
	if node.Dir == "." {
		return nil
	}
	files, err := s.sources(node.Dir, func(name string) bool {
		switch path.Ext(name) {
		case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
			return true
		}
		return false
	})
	for _, file := range files {
		data, err := os.ReadFile(s.file(file))
		if err != nil {
			return err
		}
		for text := range strings.FieldsFuncSeq(string(data), func(r rune) bool { return r == '"' || r == '\'' || r == '`' }) {
			if !strings.HasPrefix(text, "../") {
				name := specifiedPackage(strings.TrimPrefix(strings.TrimPrefix(text, "jsr:"), "npm:"))
				node.edges = append(node.edges, s.byName[name]...)
			} else if owner := s.owner(path.Join(path.Dir(file), text)); owner != nil {
				node.edges = append(node.edges, owner)
			}
		}
	}
	return err
}
