package main_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	allFaults = flag.Bool("faults.full", false, "inject the full counts of faults, such as 1,000 kills")
	faultSeed = flag.Uint64("faults.seed", 1, "the seed of the faults")
)

func faultCount(short, full int) int {
	if *allFaults {
		return full
	}
	return short
}

// The check reads flag.txt without declaring it, so a red tree can differ from
// a green one in what was observed alone.
const faultGates = `
{"name": "build", "cost": 1, "inputs": ["src/version", "src/nonce"], "outputs": ["dist"],
 "command": ["gate", "build", "sh", "-ec", "rm -rf dist; cp -R assets/$(cat src/version) dist; cp src/nonce dist; echo built"]},
{"name": "check", "cost": 2, "inputs": ["src"], "dependsOn": ["build"],
 "command": ["gate", "check", "sh", "-c", "grep BAD src/code flag.txt; test $? = 1"]}`

const (
	versions = 3
	// hangLimit is far above any run's time, even on a loaded machine.
	hangLimit = 2 * time.Minute
)

// faultSite is a project that stores and restores outputs, and what it must hold.
type faultSite struct {
	*testing.T
	work, root string
	random     *rand.Rand
	files      map[string]string // the user's
	flags      []string
	// wrapper, if set, is the command that starts the binary.
	wrapper []string
	step    string
}

// newFaultSite makes the project in root. The versions' outputs share no name.
func newFaultSite(t *testing.T, root string, stream uint64) *faultSite {
	s := &faultSite{T: t, work: t.TempDir(), root: root, random: rand.New(rand.NewPCG(*faultSeed, stream)), files: map[string]string{}}
	noise := rand.NewChaCha8([32]byte{})
	for version := range versions {
		for i, size := range []int{0, 10, 100, 1000, 5000, 20_000, 100_000, 600_000} {
			content := make([]byte, size)
			_, _ = noise.Read(content)
			s.write(fmt.Sprintf("assets/%d/d%d/%d-%d", version, i%3, version, i), string(content))
		}
	}
	s.write(configName, configOf(faultGates))
	s.write(".gitignore", "dist\n")
	s.choose(0, "")
	s.repair()
	s.shell("git init -q")
	return s
}

func (s *faultSite) path(name string) string { return filepath.Join(s.root, name) }

func (s *faultSite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatalf("%s: %v", s.step, err)
	}
}

func (s *faultSite) write(name, content string) {
	if old, known := s.files[name]; !known || old != content {
		s.files[name] = content
		s.must(writeFile(s.path(name), content))
	}
}

// choose sets what the build makes. A new nonce makes it run and store.
func (s *faultSite) choose(version int, nonce string) {
	s.write("src/version", fmt.Sprint(version))
	s.write("src/nonce", nonce)
}

func (s *faultSite) spoil() { s.write([]string{"src/code", "flag.txt"}[s.random.IntN(2)], "BAD") }

func (s *faultSite) repair() {
	s.write("src/code", "fun")
	s.write("flag.txt", "fun")
}

func (s *faultSite) isRed() bool { return s.files["src/code"] == "BAD" || s.files["flag.txt"] == "BAD" }

func (s *faultSite) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.Context(), hangLimit)
	s.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env = s.root, environment(s.work)
	return cmd
}

func (s *faultSite) shell(script string) {
	s.Helper()
	if out, err := s.command("sh", "-ec", script).CombinedOutput(); err != nil {
		s.Fatalf("%s: %s: %v\n%s", s.step, script, err, out)
	}
}

func (s *faultSite) hyperfixer(args ...string) *exec.Cmd {
	return s.command(slices.Concat(s.wrapper, []string{filepath.Join(binDir, "hyperfixer")}, args, s.flags)...)
}

// exits runs a command, which must end by itself with one of the codes.
func (s *faultSite) exits(command string, codes ...int) (code int, output string) {
	s.Helper()
	cmd := s.hyperfixer(strings.Fields(command)...)
	out, err := cmd.CombinedOutput()
	code, output = cmd.ProcessState.ExitCode(), string(out)
	if !slices.Contains(codes, code) || strings.Contains(output, "goroutine ") || strings.Contains(output, "internal error") {
		s.Fatalf("%s: %s: want one of %v, got %v\n%s", s.step, command, codes, err, output)
	}
	return code, output
}

// expectNoFalseGreen asks hint, which may know nothing.
func (s *faultSite) expectNoFalseGreen() {
	s.Helper()
	if s.isRed() {
		s.exits("hint", 1, 2, 3)
	}
}

// expectRightRun demands the right verdict and outputs, and an undamaged project.
func (s *faultSite) expectRightRun() (output string) {
	s.Helper()
	want := 0
	if s.isRed() {
		want = 1
	}
	_, output = s.exits("run", want)
	s.expectFiles()
	return output
}

// expectFiles compares the project with the user's files and the build's outputs.
func (s *faultSite) expectFiles() {
	s.Helper()
	want := maps.Clone(s.files)
	want["dist/nonce"] = s.files["src/nonce"]
	for name, content := range s.files {
		if output, ok := strings.CutPrefix(name, "assets/"+s.files["src/version"]); ok {
			want["dist"+output] = content
		}
	}
	for _, name := range s.list(".") {
		if strings.HasSuffix(name, ".tmp") && !strings.Contains(name, "/db/") {
			s.Fatalf("%s: %s was not swept", s.step, name)
		}
		if strings.HasPrefix(name, ".hyperfixer/") {
			continue
		}
		got, err := os.ReadFile(s.path(name))
		if content, known := want[name]; err != nil || !known || string(got) != content {
			s.Fatalf("%s: %s has %d bytes (%v), want other content of %d (expected: %v)", s.step, name, len(got), err, len(content), known)
		}
		delete(want, name)
	}
	if len(want) > 0 {
		s.Fatalf("%s: missing: %v", s.step, slices.Sorted(maps.Keys(want)))
	}
}

// list returns the files below a folder, git's aside.
func (s *faultSite) list(dir string) (names []string) {
	s.must(fs.WalkDir(os.DirFS(s.root), dir, func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		} else if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// gatesRan reports whether a gate has started since the last call.
func (s *faultSite) gatesRan() bool {
	return !errors.Is(os.Remove(filepath.Join(s.work, "runs")), fs.ErrNotExist)
}

func (s *faultSite) expectNoStrays() {
	s.Helper()
	deadline := time.Now().Add(hangLimit)
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		for {
			if env, _ := os.ReadFile(path); !bytes.Contains(env, []byte("WORK="+s.work+"\x00")) {
				break
			} else if time.Now().After(deadline) {
				s.Fatalf("%s is still running", filepath.Dir(path))
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
}
