package parsers

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxRustSource bounds the bytes that are read to find where tests are declared.
const maxRustSource = 32 << 20

// rustTestDeclaration finds a test such as "config::tests::loads", which names
// no place if it fails by returning an error. Of namesakes it takes the one
// whose path has most of the test's modules, and none if that is a tie.
func (r *resolver) rustTestDeclaration(test string) (best place) {
	if !r.maySearch {
		return place{}
	}
	if r.rustTests == nil {
		r.indexRustTests()
	}
	modules := strings.Split(test, "::")
	name, modules := modules[len(modules)-1], modules[:len(modules)-1]
	most := -1
	for _, at := range r.rustTests[name] {
		shared := 0
		for part := range strings.SplitSeq(strings.TrimSuffix(at.file[len(r.dir):], ".rs"), string(filepath.Separator)) {
			if part != "tests" && slices.Contains(modules, part) {
				shared++
			}
		}
		if shared > most {
			best, most = at, shared
		} else if shared == most {
			best = place{}
		}
	}
	return best
}

func (r *resolver) indexRustTests() {
	r.rustTests = map[string][]place{}
	room := int64(maxRustSource)
	for name, files := range r.filesByName() {
		if !strings.HasSuffix(name, ".rs") {
			continue
		}
		for _, file := range files {
			info, err := os.Stat(file)
			if err != nil || !info.Mode().IsRegular() {
				continue
			}
			if room -= info.Size(); room < 0 {
				clear(r.rustTests) // A part of the tree cannot show which namesake is meant.
				return
			}
			// What cannot be read is not found, and the finding has no place.
			source, _ := os.ReadFile(file)
			r.addRustTests(file, string(source))
		}
	}
}

func (r *resolver) addRustTests(file, source string) {
	number, marked := 0, false
	for line := range strings.Lines(source) {
		number++
		marked = marked || containsAny(line, "#[test]", "::test]", "::test(")
		if _, rest, found := strings.Cut(line, "fn "); found && marked && !strings.HasPrefix(unindent(line), "//") {
			name, _, _ := strings.Cut(rest, "(")
			r.rustTests[strings.Clone(name)] = append(r.rustTests[name], place{file: file, line: number})
			marked = false
		}
	}
}
