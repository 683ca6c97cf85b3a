package main

import (
	"encoding/json"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestSourcesHaveTheStatedShape(t *testing.T) {
	s := shape{"test", 1000, 5, flat}
	sources := slices.Collect(s.sources())
	if !reflect.DeepEqual(sources, slices.Collect(s.sources())) {
		t.Error("the same shape gave different sources")
	}
	paths, perDirectory := map[string]bool{}, map[string]int{}
	var sizes []int
	for _, f := range sources {
		paths[f.path] = true
		perDirectory[path.Dir(f.path)]++
		sizes = append(sizes, len(f.content))
	}
	if got := len(paths) + s.packages; got != s.files {
		t.Errorf("%d files with the manifests, want %d", got, s.files)
	}
	for dir, count := range perDirectory {
		if count > filesPerDirectory {
			t.Errorf("%s holds %d files", dir, count)
		}
	}
	slices.Sort(sizes)
	if median := sizes[len(sizes)/2]; median < 1850 || median > 2250 {
		t.Errorf("the median size is %d, want about %d", median, medianFileSize)
	}
}

func TestScaffoldIsValidJSON(t *testing.T) {
	for _, f := range append(shapes()[0].scaffold(), shape{"test", 20, 4, typescript}.scaffold()...) {
		if path.Ext(f.path) == ".json" && !json.Valid(f.content) {
			t.Errorf("%s is not JSON:\n%s", f.path, f.content)
		}
	}
}

func TestTreeIsCommittedAndReused(t *testing.T) {
	l, small := &lab{options: options{work: t.TempDir()}}, shapes()[0]
	generated, err := l.tree(small)
	if err != nil {
		t.Fatal(err)
	}
	tracked, err := outputOf(generated.gitCommand("ls-files", "packages"))
	if got := strings.Count(string(tracked), "\n"); err != nil || got != small.files {
		t.Fatalf("git tracks %d files (%v), want %d", got, err, small.files)
	}
	if err := generated.edit(0); err != nil {
		t.Fatal(err)
	}
	reused, err := l.tree(small)
	if err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(reused.path(small.sourcePath(0)))
	if err != nil || !strings.HasSuffix(string(content), "// edited\n") {
		t.Errorf("the tree was generated again (%v)", err)
	}
}
