//go:build unix

package hashing

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hyperfixer/hyperfixer/internal/git"
)

// project is a directory to scan, with an index of its own outside it.
type project struct {
	testing.TB
	root, index string
	restamp     func(*stamp)
}

// newProject makes the files: "name", "name=content", "name/" or "name->target".
func newProject(t testing.TB, files ...string) *project {
	root, err := filepath.EvalSymlinks(t.TempDir())
	p := &project{TB: t, root: root, index: filepath.Join(t.TempDir(), "index")}
	p.check(err)
	p.write(files...)
	return p
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.root, name) }

func (p *project) write(files ...string) {
	p.Helper()
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		name, target, isLink := strings.Cut(name, "->")
		p.check(os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
		switch {
		case isLink:
			p.check(os.Symlink(target, p.path(name)))
		case strings.HasSuffix(name, "/"):
			p.check(os.MkdirAll(p.path(name), 0o777))
		default:
			p.check(os.WriteFile(p.path(name), []byte(content), 0o666))
		}
	}
}

func (p *project) git(args ...string) {
	p.Helper()
	command := exec.Command("git", append([]string{"-C", p.root}, args...)...)
	command.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
	if output, err := command.CombinedOutput(); err != nil {
		p.Fatalf("git %v: %v\n%s", args, err, output)
	}
}

func (p *project) scanner() *Scanner {
	s := NewScanner(Options{Root: p.root, Repo: git.Find(p.root), Index: p.index, Private: []string{p.path("out")}})
	s.restamp = p.restamp
	return s
}

// scan does what one run does, and returns the tree and the number of files read.
func (p *project) scan(dir string, patterns ...string) (*Tree, int) {
	p.Helper()
	s := p.scanner()
	tree := s.Snapshot(p.Context()).Match(p.path(dir), patterns)
	p.check(s.Save())
	return tree, s.Reads()
}

func (p *project) tree(patterns ...string) *Tree {
	p.Helper()
	tree, _ := p.scan(".", patterns...)
	return tree
}

// tick waits until the filesystem's clock has moved past every write so far.
func (p *project) tick() {
	s := NewScanner(Options{Root: p.root, Index: p.index})
	for start := s.readClock(); s.readClock().now <= start.now; {
		time.Sleep(time.Millisecond)
	}
}
