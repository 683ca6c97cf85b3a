package parsers

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
)

// maxGoSourceReads bounds the test files that are read for one stream.
const maxGoSourceReads = 256

// goTestDeclaration finds where a test is declared, for one that failed without
// naming a line, as an example does. reads counts against maxGoSourceReads.
func goTestDeclaration(moduleDir, importPath, test string, reads *int) place {
	name, _, _ := strings.Cut(test, "/")
	for dir := importPath; dir != "" && *reads < maxGoSourceReads; {
		_, dir, _ = strings.Cut(dir, "/")
		*reads++
		if dir != "" && !filepath.IsLocal(dir) {
			continue
		}
		// What cannot be read is not found, and the finding has no place.
		entries, _ := os.ReadDir(filepath.Join(moduleDir, dir))
		for _, entry := range entries {
			if !strings.HasSuffix(entry.Name(), "_test.go") || !entry.Type().IsRegular() || *reads >= maxGoSourceReads {
				continue
			}
			*reads++
			file := filepath.Join(moduleDir, dir, entry.Name())
			source, _ := os.ReadFile(file)
			if above, _, found := bytes.Cut(source, []byte("\nfunc "+name+"(")); found {
				return place{file: file, line: bytes.Count(above, []byte{'\n'}) + 2}
			}
		}
	}
	return place{}
}
