package main

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// tree is a git checkout of a generated repository. The tools share it, each
// with its own state folder, so that all see the same inodes and page cache.
type tree struct {
	shape
	dir string
	env []string
}

// tree generates the repository of a shape, or reuses the one on disk.
func (l *lab) tree(s shape) (tree, error) {
	t := tree{s, filepath.Join(l.work, "trees", s.name), l.environment()}
	return t, ensure(t.dir, s.recipe(), t.generate)
}

func (s shape) recipe() string {
	return fmt.Sprintf("%v seed %d scaffold %x", s, seed, sha256.Sum256(fmt.Append(nil, s.scaffold())))
}

// generate commits through fast-import, which leaves one pack as a clone does.
func (t tree) generate() error {
	if err := t.git("init", "--initial-branch=main"); err != nil {
		return err
	}
	stream, writer := io.Pipe()
	defer stream.Close()
	go func() { writer.CloseWithError(t.writeCommit(writer)) }()
	importer := t.gitCommand("-c", "core.compression=1", "fast-import", "--depth=0")
	importer.Stdin = stream
	if _, err := outputOf(importer); err != nil {
		return err
	}
	return t.checkOut()
}

func (s shape) writeCommit(to io.Writer) error {
	w := bufio.NewWriter(to)
	fmt.Fprint(w, "commit refs/heads/main\ncommitter bench <bench@example.invalid> 1700000000 +0000\ndata 9\nGenerate\n")
	add := func(f file) {
		fmt.Fprintf(w, "M 100644 inline %s\ndata %d\n%s\n", f.path, len(f.content), f.content)
	}
	for _, f := range s.scaffold() {
		add(f)
	}
	for f := range s.sources() {
		add(f)
	}
	return w.Flush()
}

// clone is a second checkout at another path.
func (t tree) clone() (tree, error) {
	c := tree{t.shape, t.dir + "-clone", t.env}
	return c, ensure(c.dir, t.recipe(), func() error {
		if err := c.git("clone", "--no-checkout", t.dir, "."); err != nil {
			return err
		}
		return c.checkOut()
	})
}

// checkOut makes the files those of the commit. Git's index cannot vouch for a
// file written in its own second, which would slow turbo, so it is written again later.
func (t tree) checkOut() error {
	if err := errors.Join(t.git("reset", "--hard"), t.git("clean", "-fd")); err != nil {
		return err
	}
	time.Sleep(1100 * time.Millisecond)
	return t.git("update-index", "--refresh", "--force-write-index")
}

// restore undoes what a scenario did to the tree, even an interrupted one.
func (t tree) restore() error {
	changes, err := outputOf(t.gitCommand("status", "--porcelain"))
	if err != nil || len(changes) == 0 {
		return err
	}
	return t.checkOut()
}

// edit appends to the nth source, so that it has content that no tool has seen.
func (t tree) edit(n int) error {
	f, err := os.OpenFile(t.path(t.sourcePath(n)), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = f.WriteString("// edited\n")
	return errors.Join(err, f.Close())
}

// withPrograms puts dir first on the PATH of the tree's commands.
func (t tree) withPrograms(dir string) tree {
	t.env = slices.Concat(t.env, []string{"PATH=" + dir + string(os.PathListSeparator) + os.Getenv("PATH")})
	return t
}

func (t tree) path(parts ...string) string {
	return filepath.Join(t.dir, filepath.Join(parts...))
}

func (t tree) git(args ...string) error {
	_, err := outputOf(t.gitCommand(args...))
	return err
}

func (t tree) gitCommand(args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = t.dir, t.env
	return cmd
}
