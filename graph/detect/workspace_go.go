package detect

import (
	"bytes"
	"fmt"
	"go/scanner"
	"go/token"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// goHeadSize holds the imports of most files, after a licence and a package comment.
const goHeadSize = 4096

func readGoWorkspace(s *memberSet) error {
	data, err := s.manifest("go.work")
	if data == nil || err != nil {
		return err
	}
	work, err := modfile.ParseWork("go.work", data, nil)
	if err != nil {
		return err
	}
	var dirs []string
	for _, use := range work.Use {
		dirs = append(dirs, s.resolve(".", use.Path))
	}
	err = s.gather(dirs, func(node *memberNode) error {
		if len(dirs) > 0 && node.Dir == dirs[0] {
			// Any member can carry these, since a redirection holds for all.
			s.addReplacements(node, ".", work.Replace)
		}
		return s.readGoMod(node)
	})
	if err != nil {
		return err
	}
	for _, dir := range dirs {
		if s.byDir[dir] == nil {
			return fmt.Errorf("go.work: uses %s, which has no go.mod", dir)
		}
	}
	if len(s.nodes) < 2 {
		return nil
	}
	return inParallel(len(s.nodes), func(i int) error { return s.readGoImports(s.nodes[i]) })
}

func (s *memberSet) readGoMod(node *memberNode) error {
	name := path.Join(node.Dir, "go.mod")
	data, err := s.manifest(name)
	if data == nil || err != nil {
		return err
	}
	// ParseLax would drop the replacements.
	mod, err := modfile.Parse(name, data, nil)
	if err != nil {
		return err
	} else if mod.Module == nil {
		return fmt.Errorf("%s: has no module line", name)
	}
	node.found, node.Name = true, mod.Module.Mod.Path
	for _, require := range mod.Require {
		node.names = append(node.names, require.Mod.Path)
	}
	for _, tool := range mod.Tool {
		node.names = append(node.names, tool.Path)
	}
	s.addReplacements(node, node.Dir, mod.Replace)
	return nil
}

func (s *memberSet) addReplacements(node *memberNode, dir string, replacements []*modfile.Replace) {
	for _, replace := range replacements {
		if modfile.IsDirectoryPath(replace.New.Path) {
			node.redirect(replace.Old.Path, s.resolve(dir, replace.New.Path))
		}
	}
}

// readGoImports finds the edges that go.work lets modules leave undeclared.
// Tests and files for every platform count.
func (s *memberSet) readGoImports(node *memberNode) error {
	files, err := s.sources(node.Dir, func(name string) bool { return strings.HasSuffix(name, ".go") })
	if err != nil {
		return err
	}
	imports := slices.Clone(node.names)
	buffer := make([]byte, 0, goHeadSize)
	for _, file := range files {
		found, err := importsOfGoFile(s.file(file), buffer)
		if err != nil {
			return err
		}
		imports = append(imports, found...)
	}
	slices.Sort(imports)
	for _, imported := range slices.Compact(imports) {
		// The package is in the module with the longest path that has its directory.
		for module := imported; module != "." && module != "/"; module = path.Dir(module) {
			targets := s.byName[module]
			node.edges = append(node.edges, targets...)
			if len(targets) > 0 && isDirectory(s.file(targets[0].Dir+strings.TrimPrefix(imported, module))) {
				break
			}
		}
	}
	return nil
}

func importsOfGoFile(name string, buffer []byte) ([]string, error) {
	head, err := readUpTo(name, buffer, goHeadSize)
	imports, complete := scanGoImports(head)
	if complete || len(head) < goHeadSize {
		return imports, err
	}
	whole, err := os.ReadFile(name)
	imports, _ = scanGoImports(whole)
	return imports, err
}

// scanGoImports returns the strings before the first declaration, which are the
// imports. Syntax errors are left for the gates to report.
func scanGoImports(source []byte) (imports []string, complete bool) {
	// Most of what comes first is a licence, which the scanner would take rune by rune.
	for bytes.HasPrefix(source, []byte("//")) || bytes.HasPrefix(source, []byte("\n")) {
		_, source, _ = bytes.Cut(source, []byte("\n"))
	}
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(source))
	s.Init(file, source, nil, 0)
	for {
		switch position, kind, text := s.Scan(); kind {
		case token.STRING:
			imports = append(imports, strings.Trim(text, "\"`"))
		case token.FUNC, token.TYPE, token.VAR, token.CONST, token.EOF:
			// A keyword at the very end may be the start of a longer name.
			return imports, file.Offset(position)+len(text) < len(source)
		}
	}
}
