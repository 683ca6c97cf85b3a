package git

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"strings"
	"testing"
)

func (f fixture) tracked() *Tracked {
	f.Helper()
	tracked, err := At(f.dir).Tracked()
	check(f, err)
	return tracked
}

// stage puts paths in the index without creating them.
func (f fixture) stage(paths []string) {
	blob := strings.TrimSpace(f.git("hash-object", "-w", "--stdin"))
	var input strings.Builder
	for _, name := range paths {
		input.WriteString("100644 " + blob + "\t" + name + "\x00")
	}
	f.feed(input.String(), "update-index", "-z", "--index-info")
}

func TestTrackedAgreesWithGit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	paths := []string{strings.Repeat("long", 1100) + "name", "new\nline", "not\xffutf8", "é b"}
	for range 6000 {
		name := fmt.Sprint("d", strings.Repeat(".", rng.IntN(3)), rng.IntN(20))
		for range rng.IntN(6) {
			name = fmt.Sprint("d", rng.IntN(12), "/", name)
		}
		paths = append(paths, name+"f")
	}
	for _, format := range []string{"sha1", "sha256"} {
		for _, layout := range []string{"--index-version=2", "--index-version=3", "--index-version=4", "--split-index", "--index-version=4 --split-index"} {
			t.Run(format+layout, func(t *testing.T) {
				f := newFixture(t, "--object-format="+format)
				f.git("config", "core.ignoreCase", "false")
				f.stage(paths[:3000])
				f.git("write-tree") // adds an extension
				f.git(append([]string{"update-index"}, strings.Fields(layout)...)...)
				f.stage(paths[2900:3100])
				if layout != "--index-version=2" {
					f.git("update-index", "--skip-worktree", paths[10]) // extended flags
				}
				want := map[string]bool{}
				for _, name := range f.list() {
					for ; name != "."; name = path.Dir(name) {
						want[name] = true
					}
				}
				tracked := f.tracked()
				for _, name := range paths {
					for ; name != "."; name = path.Dir(name) {
						for _, probe := range []string{name, name[:len(name)-1] + "x", name + "0", name + "/x", "D" + name[1:]} {
							if tracked.Has(probe) != want[probe] {
								t.Fatalf("Has(%q) is %v", probe, !want[probe])
							}
						}
					}
				}
			})
		}
	}
}

func TestSparseIndex(t *testing.T) {
	f := newFixture(t)
	f.commit("in/a", "out/deep/b")
	f.git("sparse-checkout", "set", "--cone", "--sparse-index", "in")
	tracked := f.tracked()
	for name, want := range map[string]bool{"": true, "in/a": true, "in/b": false, "out": true, "out/deep": true, "out/deep/b": true, "outer": false} {
		if tracked.Has(name) != want {
			t.Errorf("Has(%q) is %v", name, !want)
		}
	}
}

func TestTrackedFollowsIgnoreCase(t *testing.T) {
	f := newFixture(t)
	f.commit("Dist/App.js")
	f.git("config", "core.ignoreCase", "true")
	if tracked := f.tracked(); !tracked.Has("dist") || !tracked.Has("DIST/app.js") || tracked.Has("dist/other") {
		t.Error("case counts")
	}
}

func TestMissingIndexIsEmpty(t *testing.T) {
	if tracked := newFixture(t).tracked(); tracked.Has("a") || tracked.Has("") {
		t.Error("something is tracked")
	}
}

func TestMissingSharedIndexIsAnError(t *testing.T) {
	f := newFixture(t)
	f.commit("a")
	f.git("update-index", "--split-index")
	check(t, os.Remove(f.path(strings.TrimSpace(f.git("rev-parse", "--shared-index-path")))))
	if _, err := At(f.dir).Tracked(); err == nil {
		t.Error("no error")
	}
}

func TestDamagedIndex(t *testing.T) {
	f := newFixture(t)
	f.commit("a", "dir/b", "dir/c")
	repo := At(f.dir)
	for _, version := range []string{"2", "4"} {
		f.git("update-index", "--index-version", version)
		index, err := os.ReadFile(f.path(".git/index"))
		check(t, err)
		for i := range index {
			f.write(".git/index", string(index[:i]))
			if tracked, err := repo.Tracked(); err == nil && !tracked.Has("dir/c") {
				t.Errorf("version %s cut at %d: entries are lost without an error", version, i)
			}
			f.write(".git/index", string(index[:i])+"\xff"+string(index[i+1:]))
			if _, err := repo.Tracked(); err == nil && i < indexHeaderSize {
				t.Errorf("version %s: byte %d of the header is unchecked", version, i)
			}
		}
		f.write(".git/index", string(index))
	}
}

func BenchmarkTracked(b *testing.B) {
	f := newFixture(b)
	paths := make([]string, 100_000)
	for i := range paths {
		paths[i] = fmt.Sprintf("packages/p%03d/src/d%04d/file%06d.ts", i/500, i/12, i)
	}
	f.stage(paths)
	for _, version := range []string{"2", "4"} {
		f.git("update-index", "--index-version", version)
		b.Run("v"+version, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				f.tracked()
			}
		})
	}
}
