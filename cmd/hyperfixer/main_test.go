//go:build unix

package main_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// binDir holds the real binary and the shell tools of testdata/bin.
var binDir string

func TestMain(m *testing.M) {
	testscript.Main(suite{m}, map[string]func(){
		"detached":     detached,
		"unprivileged": unprivileged,
	})
}

// suite builds the binary once for all tests.
type suite struct{ m *testing.M }

func (s suite) Run() int {
	parent := ""
	if os.Geteuid() == 0 {
		parent = "/tmp" // root's TMPDIR may be closed to the unprivileged user
	}
	dir, err := os.MkdirTemp(parent, "hyperfixer-test")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		err = install(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return s.m.Run()
}

func install(dir string) error {
	binDir = filepath.Join(dir, "bin")
	if err := os.CopyFS(binDir, os.DirFS("testdata/bin")); err != nil {
		return err
	}
	args := []string{"build", "-buildvcs=false", "-o", filepath.Join(binDir, "hyperfixer")}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	if err := openToAll(dir); err != nil {
		return err
	}
	return os.Setenv("GOTMPDIR", dir) // where testscript puts its work directories
}

// openToAll lets every user read and execute everything in dir.
func openToAll(dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chmod(path, 0o755)
	})
}

// dependOnSources lists the module's folders, which puts them in the key of go
// test's own cache. That cache cannot see what a child "go build" read, and would
// otherwise repeat an old pass after the product changed.
func dependOnSources(t *testing.T) {
	t.Helper()
	const module = "../.."
	err := filepath.WalkDir(module, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != module && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// environment is all that the binary sees: nothing of the user's, git's
// configuration included. It never names the project, which lies below work.
func environment(work string) []string {
	return []string{
		"WORK=" + work,
		"HOME=" + work + "/home", // beside the gates' scratch files, which are not to be observed
		"PATH=" + strings.Join([]string{filepath.Join(work, "bin"), binDir, os.Getenv("PATH")}, ":"),
		"LC_ALL=C",
		"GORACE=halt_on_error=1 atexit_sleep_ms=0",
		"GIT_CEILING_DIRECTORIES=" + work,
		"GIT_CONFIG_NOSYSTEM=1",
	}
}
