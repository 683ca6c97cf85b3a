//go:build unix

package hashing

import (
	"fmt"
	"os"
	"testing"
)

func TestOnlyChangedFilesAreRead(t *testing.T) {
	p := newProject(t, ".gitignore=*.log", "src/a=1", "src/b=1", "src/sub/c=1")
	for _, step := range []struct {
		write []string
		reads int
	}{{nil, 4}, {nil, 0}, {[]string{"src/a=2", "src/new"}, 2}, {nil, 0}} {
		p.write(step.write...)
		p.tick()
		if _, reads := p.scan(".", "auto"); reads != step.reads {
			t.Fatalf("after writing %q: %d reads, want %d", step.write, reads, step.reads)
		}
	}
}

func TestAWriteInTheSameTickIsSeen(t *testing.T) {
	p := newProject(t, "src/a=1")
	p.restamp = func(s *stamp) { s.mtime, s.ctime = 1000, 1000 }
	seen := map[Digest]bool{p.tree("src").Digest(): true}
	for _, change := range []string{"src/a=2", "src/b=2"} {
		p.write(change)
		digest := p.tree("src").Digest()
		if seen[digest] {
			t.Errorf("%s went unseen", change)
		}
		seen[digest] = true
	}
}

func TestClockVouchesOnlyForOlderStamps(t *testing.T) {
	const now, second = 100e9, 1e9
	for _, c := range []struct {
		mtime, ctime int64
		device       uint64
		want         bool
	}{
		{now - 1, now - 1, 1, true}, {now, now - 1, 1, false}, {now - 1, now, 1, false},
		{now - 2*second, now - 2*second, 2, false}, {now - 4*second, now - 4*second, 2, true},
	} {
		if got := (clock{now, 1}).vouches(status{stamp{mtime: c.mtime, ctime: c.ctime}, c.device, false}); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestADamagedIndexChangesNoDigest(t *testing.T) {
	p := newProject(t, "src/a=1", "src/sub/b=2", "src/link->a")
	p.tick()
	want := p.tree("src").Digest()
	sound, err := os.ReadFile(p.index)
	p.check(err)
	for i := range sound {
		flipped := append([]byte(nil), sound...)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{flipped, sound[:i]} {
			p.check(os.WriteFile(p.index, damaged, 0o666))
			if p.tree("src").Digest() != want {
				t.Fatalf("damage at byte %d changed the digest", i)
			}
		}
		if _, reads := p.scan(".", "src"); reads > 0 {
			t.Fatalf("the index did not recover from a cut at byte %d", i)
		}
	}
}

func TestTheIndexDoesNotGrowWithEdits(t *testing.T) {
	p := newProject(t)
	for i := range 400 {
		p.check(os.RemoveAll(p.path("src")))
		p.write(fmt.Sprintf("src/%d/a", i))
		p.tree("src")
	}
	info, err := os.Stat(p.index)
	if p.check(err); info.Size() > 40<<10 {
		t.Errorf("the index of one file has %d bytes", info.Size())
	}
}

func FuzzFrame(f *testing.F) {
	f.Add(encodeFolder(&folder{path: "/src", entries: []entry{{name: "a", kind: regular, vouched: true, text: "#!sh"}}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		frame, path, ok := cutFrame(data)
		if !ok {
			return
		}
		decoded := &folder{path: path}
		decodeFolder(frame, decoded, func(n int) []entry { return make([]entry, n) })
		if _, again, ok := cutFrame(encodeFolder(decoded)); !ok || again != path {
			t.Errorf("%q came back as %q", path, again)
		}
	})
}
