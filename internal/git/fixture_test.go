package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// fixture is a real repository, cut off from the machine's git configuration.
type fixture struct {
	testing.TB
	dir, home string
}

func newFixture(t testing.TB, initArgs ...string) fixture {
	t.Helper()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" {
			t.Setenv(name, "") // to restore it afterwards
			check(t, os.Unsetenv(name))
		}
	}
	home, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return fixture{t, home, home}.init("my repo é", initArgs...)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f fixture) path(name string) string { return filepath.Join(f.dir, name) }

func (f fixture) in(name string) fixture { return fixture{f.TB, f.path(name), f.home} }

func (f fixture) init(name string, args ...string) fixture {
	f.git(append([]string{"init", "-q", name}, args...)...)
	return f.in(name)
}

func (f fixture) write(name, text string) {
	f.Helper()
	check(f, os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	check(f, os.WriteFile(f.path(name), []byte(text), 0o644))
}

// commit creates the named files and commits the whole tree.
func (f fixture) commit(names ...string) {
	for _, name := range names {
		f.write(name, name)
	}
	f.git("add", "-A")
	f.git("commit", "-qm", "Change")
}

func (f fixture) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(f.Context(), "git", append([]string{
		"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always", "-c", "maintenance.auto=false",
	}, args...)...)
	cmd.Dir = f.dir
	return cmd
}

func (f fixture) git(args ...string) string {
	f.Helper()
	return f.feed("", args...)
}

func (f fixture) feed(stdin string, args ...string) string {
	f.Helper()
	var stderr strings.Builder
	cmd := f.command(args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		f.Fatalf("git %q: %v: %s", args, err, stderr.String())
	}
	return string(out)
}

// list returns what git ls-files prints.
func (f fixture) list(args ...string) []string {
	f.Helper()
	return strings.FieldsFunc(f.git(append([]string{"ls-files", "-z"}, args...)...), func(r rune) bool { return r == 0 })
}
