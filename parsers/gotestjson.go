package parsers

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// goTestJSONReader hands the text in go test's events to a reader for each package.
type goTestJSONReader struct {
	*sink
	packages    map[string]*goTestPackage
	build       goBuildReader
	sourceReads int
}

// goTestPackage is a package's reader and its last lines, nearest first.
type goTestPackage struct {
	goTestReader
	above [2]string
}

func (r *goTestJSONReader) object(o object) bool {
	importPath, action := cmp.Or(o.text("Package"), o.text("ImportPath")), o.text("Action")
	if importPath == "" {
		return false
	}
	r.build.sink = r.sink
	text := strings.TrimSuffix(o.text("Output"), "\n")
	p := r.packages[importPath]
	switch action {
	case "build-output":
		r.build.line(text)
	case "build-fail":
		r.build.flush()
	case "output":
		if p == nil {
			if len(r.packages) == maxGoPending {
				r.flush()
			}
			p = &goTestPackage{goTestReader: goTestReader{sink: r.sink, sourceReads: &r.sourceReads}}
			r.packages[strings.Clone(importPath)] = p
		}
		if test := o.text("Test"); test != "" && test != p.test {
			p.follow(test)
		}
		p.importPath, p.active = importPath, true
		p.read(text, func(n int) string { return p.above[n-1] })
		p.above = [...]string{text, p.above[0]}
	case "pass", "fail", "skip":
		if p != nil && o.text("Test") == "" {
			p.flush()
			delete(r.packages, importPath)
		}
	}
	return true
}

func (r *goTestJSONReader) flush() {
	r.build.flush()
	for _, name := range slices.Sorted(maps.Keys(r.packages)) {
		r.packages[name].flush()
	}
	clear(r.packages)
}
