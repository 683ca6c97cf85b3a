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

// consultSource settles on the first entry that t.Error or t.Fatal logged. Only
// the source tells those from t.Log. An entry from a helper keeps its place.
func (r *goTestReader) consultSource(log *goTestLog) {
	if log.settled && (len(log.entries) == 1 || !strings.Contains(r.sourceLine(log.at), ".Log")) {
		return
	}
	for _, entry := range log.entries {
		if line := r.sourceLine(entry.at); containsAny(line, ".Error", ".Fatal") && !strings.Contains(line, ".Log") {
			log.at, log.message, log.settled = entry.at, entry.message, true
			return
		}
	}
}

// sourceLine returns the line that logged an entry, or "" if it cannot be read.
func (r *goTestReader) sourceLine(at place) string {
	if *r.sourceReads >= maxGoSourceReads {
		return ""
	}
	*r.sourceReads++
	paths := &r.lane.channel.paths
	for _, frame := range goPackageFiles(r.importPath, at) {
		file, exists := paths.resolve(frame.file, r.lane.scope)
		if !exists {
			continue
		}
		file = filepath.Join(paths.root, file)
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return ""
		}
		source, _ := os.ReadFile(file)
		number := 0
		for line := range bytes.Lines(source) {
			if number++; number == at.line {
				return string(line)
			}
		}
	}
	return ""
}
