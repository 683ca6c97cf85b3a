//go:build unix

package hashing

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestSnapshotsThatShareAListingSeeTheirOwnFiles(t *testing.T) {
	p := newProject(t, "p/README.txt=0")
	for i := range leastSharedEntries {
		p.write(fmt.Sprintf("p/%d/a=%d", i, i), fmt.Sprintf("p/%d.txt", i))
	}
	s := p.scanner()
	var last *Tree
	for round := range 4 * recallsBeforeSharing {
		edited := round%(recallsBeforeSharing+2) == recallsBeforeSharing+1
		if edited {
			p.write(fmt.Sprintf("p/README.txt=%d", round))
		}
		p.tick()
		snapshot := s.Snapshot(t.Context())
		tree := snapshot.Match(p.path("p/7"), []string{auto})
		if fresh, _ := p.scan("p/7", auto); tree.Digest() != fresh.Digest() {
			t.Fatalf("round %d: the digest is not that of a new scanner", round)
		}
		if edited && snapshot.folderAt(p.path("p")).borrowed == nil {
			t.Fatalf("round %d: the listing is not shared", round)
		}
		if last != nil && (last.Disturbance(tree) == "p/README.txt") != edited {
			t.Fatalf("round %d: disturbance %q, edited %v", round, last.Disturbance(tree), edited)
		}
		last = tree
	}
}

func TestTooManyNamesOverflow(t *testing.T) {
	p := newProject(t, "a/b/c/1", "a/b/2", "a/3")
	for limit, overflows := range map[int64]bool{6: false, 2: true} {
		s := p.scanner()
		s.entryLimit = limit
		snapshot := s.Snapshot(t.Context())
		tree := snapshot.Match(p.root, []string{"a"})
		if (snapshot.Overflow() != nil) != overflows || (tree.Doubt() != nil) != overflows {
			t.Errorf("limit %d: overflow %v, doubt %v", limit, snapshot.Overflow(), tree.Doubt())
		}
	}
}

func TestTooLongAPathOverflows(t *testing.T) {
	p := newProject(t, "src/a")
	root, err := os.OpenRoot(p.root)
	p.check(err)
	defer root.Close()
	p.check(root.MkdirAll("deep"+strings.Repeat("/"+strings.Repeat("d", 200), 21), 0o777))
	for pattern, overflows := range map[string]bool{"src": false, "deep": true} {
		snapshot := p.scanner().Snapshot(t.Context())
		if snapshot.Match(p.root, []string{pattern}); (snapshot.Overflow() != nil) != overflows {
			t.Errorf("%s: overflow %v", pattern, snapshot.Overflow())
		}
	}
}

func TestDotsInALinkApplyAfterTheLinkBeforeThem(t *testing.T) {
	p := newProject(t, "far/sub/", "far/file=right", "file=wrong", "hop->far/sub", "src/link->../hop/../file")
	before := p.tree("src").Digest()
	if p.write("file=other"); p.tree("src").Digest() != before {
		t.Error("a file that the link does not lead to is in the digest")
	}
	if p.write("far/file=other"); p.tree("src").Digest() == before {
		t.Error("the link's file is not in the digest")
	}
}
