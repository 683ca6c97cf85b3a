//go:build unix && integration

// Package packaging_test installs hyperfixer in each way that docs/install.md and docs/ci.md describe.
package packaging_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const gitConfig = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n"

// TestInstalls runs testdata/script, offline. Each script starts in a repository that holds
// testdata/project. $CLONE is a clone of the sources, and $DIST has the host's packages.
func TestInstalls(t *testing.T) {
	for _, tool := range []string{"node", "npm", "pre-commit", "actionlint", "shellcheck"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Fatalf("this test needs %s on PATH; .ci/run shows how to install it", tool)
		}
	}
	clone, dist := cloneSources(t), filepath.Join(t.TempDir(), "my dist")
	run(t, clone, "go", "mod", "download")
	run(t, clone, "packaging/build.sh", "--out", dist, "--version", "1.2.3", "host")
	buildCache, modules := run(t, clone, "go", "env", "GOCACHE"), run(t, clone, "go", "env", "GOMODCACHE")
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, "CLONE="+clone, "DIST="+dist, "HOME="+home, "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
				"BINARY="+filepath.Join(dist, "hyperfixer-"+runtime.GOOS+"-"+runtime.GOARCH),
				"PLATFORM="+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1),
				"npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false",
				// With these, every build finds what the first one compiled.
				"GOCACHE="+buildCache, "GOMODCACHE="+modules, "GOFLAGS=-trimpath", "CGO_ENABLED=0",
				"GOPROXY=file://"+modules+"/cache/download", "GOSUMDB=off")
			env.Cd = filepath.Join(env.WorkDir, "my projéct")
			return errors.Join(os.CopyFS(env.Cd, os.DirFS("testdata/project")), os.Mkdir(home, 0o777),
				os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o666),
				exec.Command("git", "init", "--quiet", "--template=", "--initial-branch=main", env.Cd).Run())
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":           exits,
			"job":             job,
			"action":          action,
			"action-workflow": actionWorkflow,
			"gitlab":          gitlab,
		},
	})
}

// cloneSources commits what git would take of the working tree to a new repository, and clones that.
func cloneSources(t *testing.T) string {
	t.Helper()
	// Listing the folders puts them in the key of go test's own cache, which cannot see what git reads.
	err := filepath.WalkDir("..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".hyperfixer") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	origin, clone := t.TempDir(), filepath.Join(t.TempDir(), "hyperfixer")
	run(t, origin, "git", "init", "--quiet", "--bare", "--template=")
	run(t, "..", "git", "--git-dir", origin, "--work-tree=.", "add", "--all")
	run(t, "..", "git", "--git-dir", origin, "--work-tree=.", "-c", "user.name=Test", "-c", "user.email=test@example.com",
		"commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message=sources")
	run(t, origin, "git", "clone", "--quiet", origin, clone)
	return clone
}

func run(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir, command.Stderr = dir, &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}

// exits is "exits CODE PROGRAM ARG...".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	checkExit(ts, exitCode(ts, ts.Exec(args[1], args[2:]...)), args[0])
}

func exitCode(ts *testscript.TestScript, err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

func checkExit(ts *testscript.TestScript, code int, want string) {
	if strconv.Itoa(code) != want {
		ts.Fatalf("exit code %d, want %s", code, want)
	}
}

// job is "job SERVICE N": it sets the variables of testdata/SERVICE.env, in which $N tells
// one job from the next and $PWD is the checkout.
func job(ts *testscript.TestScript, _ bool, args []string) {
	text, err := os.ReadFile(fmt.Sprintf("testdata/%s.env", args[0]))
	ts.Check(err)
	ts.Setenv("N", args[1])
	ts.Setenv("PWD", ts.MkAbs("."))
	for line := range strings.Lines(os.Expand(string(text), ts.Getenv)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		ts.Setenv(name, value)
	}
	ts.Setenv("N", "")
}
