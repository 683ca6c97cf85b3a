package parsers

import (
	"io"
	"testing"
)

func TestCutPlace(t *testing.T) {
	for _, c := range []struct {
		text string
		at   place
		rest string
	}{
		{"a.c:1:2: error: at 3:4", place{"a.c", 1, 2}, "error: at 3:4"},
		{"my dir/a.py:10: note", place{"my dir/a.py", 10, 0}, "note"},
		{`C:\src\a.go:7:8`, place{`C:\src\a.go`, 7, 8}, ""},
		{"a.go:6 +0x35", place{"a.go", 6, 0}, "+0x35"},
		{"a.go:12345678901: x", place{}, "a.go:12345678901: x"},
		{"error: none", place{}, "error: none"},
	} {
		if at, rest, found := cutPlace(c.text); at != c.at || rest != c.rest || found != (at.file != "") {
			t.Errorf("%q: got %v, %q, %v", c.text, at, rest, found)
		}
	}
}

func TestDeepStackKeepsItsInnermostFrames(t *testing.T) {
	var frames stack
	for line := 1; line <= 1000; line++ {
		frames.addInner(place{file: "app.py", line: line})
	}
	frames.addInner(place{file: "lib/site-packages/x.py", line: 1})
	if len(frames) != maxFrames || frames[0].line != 1000 || frames[1].line != 999 {
		t.Fatalf("got %v", frames)
	}
}

func TestExistsFollowsTheRunner(t *testing.T) {
	root := project(t, "sub/a.c")
	s := New(Options{Root: root, Dir: root})
	for line, want := range map[string]bool{"Entering": true, "Leaving": false} {
		_, err := io.WriteString(s.Stdout(), "make: "+line+" directory '"+root+"/sub'\n")
		must(t, err)
		if got := (&sink{lane: s.stdout.main}).exists("a.c"); got != want {
			t.Errorf("after %s: got %v", line, got)
		}
	}
}
