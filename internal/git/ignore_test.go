//go:build unix

package git

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// kept walks the tree as a caller would, and returns the files not ignored.
func (f fixture) kept(ig *Ignore, dir string) (files []string) {
	gitignore, _ := os.ReadFile(f.path(dir + "/.gitignore"))
	ig = ig.With(dir, gitignore)
	folder := ig.In(dir)
	entries, err := os.ReadDir(f.path(dir))
	check(f, err)
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case name == ".git" || folder.Ignores(entry.Name(), entry.IsDir()):
		case entry.IsDir():
			files = append(files, f.kept(ig, name)...)
		default:
			files = append(files, name)
		}
	}
	return files
}

// differences returns the files that only we ignore, and that only git ignores.
func (f fixture) differences() (onlyWe, onlyGit []string) {
	ours, gits := f.kept(At(f.dir).Excludes(), ""), f.list("--others", "--exclude-standard")
	return without(gits, ours), without(ours, gits)
}

func without(all, drop []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(drop, name) })
}

func pick(rng *rand.Rand, from ...string) string { return from[rng.IntN(len(from))] }

func randomName(rng *rand.Rand) string {
	return pick(rng, "a", "b", "ab", "aB", "ba", "abab", "a.c", "b.log", ".a", "Z", "1", "é", "a b", "a ", " ",
		"#a", "!a", "*", "?", "[", "]", "[a]", "-", `\`, `a\`, ":", "^", "\t", "a\r", "a\nb")
}

func randomPattern(rng *rand.Rand) string {
	var segments []string
	for range 1 + rng.IntN(3)*rng.IntN(2) + rng.IntN(4)/3 {
		segment := ""
		for range 1 + rng.IntN(3)*rng.IntN(2) {
			switch rng.IntN(8) {
			case 0, 1:
				segment += randomName(rng)
			case 2:
				segment += pick(rng, "[", "[", "[!", "[^")
				for range 1 + rng.IntN(4) {
					segment += pick(rng, "a", "b", "A", "Z", "z", "-", "-", "]", "[", `\`, `\]`, "/", "é", " ", "[:", ":]",
						"[:"+pick(rng, "alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "xdigit", "bad", "")+":]")
				}
				segment += "]"
			case 3:
				segment += `\` + randomName(rng)
			default:
				segment += pick(rng, "*", "*", "*", "**", "**", "***", "?", "a", "b", "A", ".log")
			}
		}
		segments = append(segments, segment)
	}
	return pick(rng, "", "", "!") + pick(rng, "", "", "/") + strings.Join(segments, pick(rng, "/", "/", "/", "/", `\/`)) +
		pick(rng, "", "", "", "", "/", "/", "//", "  ", `\ `, "/ ", "\x00x")
}

// gluedStars is a "**" after literal text, on which versions of git disagree.
const gluedStars = `(?m)^[^*?[\\\n]*[^*?[\\\n/]\*\*`

func TestIgnoreAgreesWithGit(t *testing.T) {
	glued := regexp.MustCompile(gluedStars)
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f, rng := newFixture(t), rand.New(rand.NewPCG(seed, 0))
			f.git("config", "core.ignoreCase", strconv.FormatBool(seed%3 == 2))
			dirs := []string{"."}
			for range 300 {
				name := path.Join(pick(rng, dirs...), randomName(rng))
				if _, err := os.Lstat(f.path(name)); err == nil {
					continue
				}
				if rng.IntN(10) == 0 || len(dirs) < 5 {
					dirs = append(dirs, name)
					name += "/a"
				}
				f.write(name, "")
			}
			sources := []string{"../.config/git/ignore", ".git/info/exclude", ".gitignore", dirs[1] + "/.gitignore", dirs[4] + "/.gitignore"}
			for range 100 {
				var texts []string
				for _, source := range sources {
					lines := make([]string, rng.IntN(4)+rng.IntN(20)/19*150)
					for i := range lines {
						for lines[i] = randomPattern(rng); glued.MatchString(strings.TrimPrefix(lines[i], "!")); {
							lines[i] = randomPattern(rng)
						}
					}
					text := pick(rng, "", "", "\ufeff") + strings.Join(lines, pick(rng, "\n", "\r\n")) + pick(rng, "", "\n", "\r")
					f.write(source, text)
					texts = append(texts, text)
				}
				if onlyWe, onlyGit := f.differences(); len(onlyWe)+len(onlyGit) > 0 {
					t.Fatalf("%q hold %q\nonly we ignore %q\nonly git ignores %q", sources, texts, onlyWe, onlyGit)
				}
			}
		})
	}
}

func TestGluedStarsNeverIgnoreMoreThanGit(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"src/a", "src/x/a", "srcs/x/y/a", "srca", "other"} {
		f.write(name, "")
	}
	for _, text := range []string{"/src**", "src**/a", "*\n!*/\n!/src**", "*\n!*/\n!src**/a"} {
		f.write(".gitignore", text)
		if onlyWe, _ := f.differences(); len(onlyWe) > 0 {
			t.Errorf("%q: only we ignore %q", text, onlyWe)
		}
	}
}

func TestLayersAreImmutableAndScoped(t *testing.T) {
	var none *Ignore
	top := none.With("", []byte("*.log"))
	sub := top.With("a", []byte("!keep.log"))
	for i, c := range []struct {
		folder Folder
		want   bool
	}{
		{none.In("a"), false}, {top.In("a"), true}, {sub.In("a"), false}, {sub.In("a/b"), false}, {sub.In("ab"), true}, {sub.In(""), true},
	} {
		if got := c.folder.Ignores("keep.log", false); got != c.want {
			t.Errorf("case %d: got %v", i, got)
		}
	}
}

// typicalIgnore is 100 patterns of the kinds that a mixed monorepo collects.
func typicalIgnore() []byte {
	return []byte(strings.Join(strings.Fields(`
		node_modules/ dist build/ out coverage/ .cache .next .nuxt .turbo .vercel .svelte-kit tmp/ temp/ logs target/ vendor/
		__pycache__/ .venv venv/ .tox/ .mypy_cache/ .ruff_cache/ .pytest_cache/ htmlcov/ wheels/ sdist/ .gradle .idea/ .history
		.DS_Store Thumbs.db desktop.ini .env .env.* !.env.example .eslintcache .npm .nyc_output .terraform/ go.work.sum tags
		*.log *.log.* *.pid *.seed *.tgz *.tsbuildinfo *.lcov *.py[cod] *.so *.o *.a *.dll *.exe *.dylib *.test *.out *.class
		*.jar *.war *.egg *.egg-info/ *.sw? *~ *.bak *.orig *.rej *.tmp *.iml *.pem *.tfstate *.tfstate.* *.sublime-* *.js.map
		npm-debug.log* yarn-error.log* pnpm-debug.log* hs_err_pid* report.[0-9]*.json ._* .pnp.* [Bb]in/ [Oo]bj/ [Dd]ebug/
		/public/build /site /blob-report/ /test-results/ docs/_build/ .vscode/* !.vscode/settings.json .yarn/* !.yarn/patches
		packages/*/lib apps/*/generated **/fixtures/**/out **/.vitepress/cache **/generated/*.ts src/**/*.css.d.ts **/storybook-static`), "\n"))
}

func typicalNames() []string {
	return strings.Fields("index.ts Button.test.tsx package.json README.md main.go useSession.ts styles.module.css __init__.py config.yaml logo.svg")
}

func TestIgnoresDoesNotAllocate(t *testing.T) {
	folder := (*Ignore)(nil).With("", typicalIgnore()).In("packages/web/src")
	if n := testing.AllocsPerRun(10, func() { folder.Ignores("app.log.1", false) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkIgnore(b *testing.B) {
	text, names := typicalIgnore(), typicalNames()
	ig := (*Ignore)(nil).With("", text)
	b.Run("With", func(b *testing.B) {
		for b.Loop() {
			ig.With("a", text)
		}
	})
	b.Run("In", func(b *testing.B) {
		for b.Loop() {
			ig.In("packages/web/src/components")
		}
	})
	b.Run("Ignores", func(b *testing.B) {
		folder := ig.In("packages/web/src/components")
		for i := 0; b.Loop(); i++ {
			folder.Ignores(names[i%10], false)
		}
	})
}
