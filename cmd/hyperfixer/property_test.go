//go:build unix

package main_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

// Git sees no directories, so only the gate with globs describes them.
const describingGates = `
{"name": "globs", "cost": 1, "command": ["describe", "directories"], "inputs": ["src/**"]},
{"name": "auto", "cost": 1, "command": ["describe"], "inputs": "auto"}`

// TestCachedVerdictEqualsUncached uses gates that print all they can see, so a
// wrong hit shows in the output even where the status would be the same.
func TestCachedVerdictEqualsUncached(t *testing.T) {
	compareWithUncached(t, describingGates, "globs", "auto")
}

func compareWithUncached(t *testing.T, gates string, names ...string) {
	t.Helper()
	dependOnSources(t)
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			tree := newRandomTree(t, seed, gates)
			seen := map[string]int{}
			for range 40 {
				// Mostly one change: a second one could hide a key that missed the first.
				for range [...]int{0, 1, 1, 1, 1, 3}[tree.random.IntN(6)] {
					tree.change()
				}
				cached := tree.run()
				// Its own state, so that it neither reads the index nor evicts a pass.
				uncached := tree.run("--no-cache", "--out-dir", tree.work+"/out", "--cache-dir", tree.work+"/cache")
				for i, gate := range cached.Gates {
					seen[gate.Gate+" "+gate.Reason]++
					if gate.Reason == "cache-hit" {
						cached.Gates[i].Reason = "passed"
					}
				}
				if !reflect.DeepEqual(cached, uncached) {
					t.Fatalf("after:\n%s\ncached:   %+v\nuncached: %+v", strings.Join(tree.history, "\n"), cached, uncached)
				}
				if !cached.OK {
					tree.repair()
				}
			}
			for _, gate := range names {
				for _, reason := range []string{"cache-hit", "passed", "non-zero-exit"} {
					if seen[gate+" "+reason] == 0 {
						t.Errorf("%s never ended with %s, so the sequence proves too little: %v", gate, reason, seen)
					}
				}
			}
		})
	}
}

// outcome is the part of a verdict that caching must not change.
type outcome struct {
	OK                                  bool
	ExitCode                            int
	FailedGate, Hint, InputsFingerprint string
	Gates                               []struct{ Gate, Status, Reason, OutputTail string }
}

// randomTree is a project with few names and contents, so that states recur.
type randomTree struct {
	t          *testing.T
	work, root string
	random     *rand.Rand
	history    []string
}

func newRandomTree(t *testing.T, seed uint64, gates string) *randomTree {
	work := t.TempDir()
	tree := &randomTree{t: t, work: work, root: filepath.Join(work, "project"), random: rand.New(rand.NewPCG(seed, 1))}
	for name, text := range map[string]string{configName: configOf(gates), "src/keep": "one\n", "src/a": "one\n", "src/d/x": "two\n", "lib/x": "one\n"} {
		if err := writeFile(filepath.Join(tree.root, name), text); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("../lib/x", filepath.Join(tree.root, "src/b")); err != nil {
		t.Fatal(err)
	}
	if out, err := tree.command("git", "init", "-q").CombinedOutput(); err != nil {
		t.Fatalf("git init: %v\n%s", err, out)
	}
	return tree
}

func (r *randomTree) command(path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.t.Context(), path, args...)
	cmd.Dir, cmd.Env = r.root, environment(r.work)
	return cmd
}

func (r *randomTree) run(flags ...string) outcome {
	r.history = append(r.history, fmt.Sprint("run ", flags))
	cmd := r.command(filepath.Join(binDir, "hyperfixer"), append([]string{"run", "--json"}, flags...)...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	var got outcome
	if json.Unmarshal(out, &got) != nil || got.ExitCode != cmd.ProcessState.ExitCode() || got.ExitCode > 1 {
		r.t.Fatalf("%s: %v\n%s\n%s", strings.Join(r.history, "\n"), err, out, &stderr)
	}
	return got
}

func (r *randomTree) pick(choices ...string) string {
	return choices[r.random.IntN(len(choices))]
}

func (r *randomTree) path() string {
	return filepath.Join(r.root, r.pick("src/a", "src/b", "src/.c", "src/d", "src/d/x", "src/d/y", "lib/x", "lib/y"))
}

// repair replaces BAD everywhere. Failures are not cached, so a tree that stayed
// red would test nothing.
func (r *randomTree) repair() {
	r.history = append(r.history, "repair")
	script := `for file in $(find src lib -type f -exec grep -l BAD {} +); do echo one >"$file"; done`
	if out, err := r.command("sh", "-c", script).CombinedOutput(); err != nil {
		r.t.Fatalf("repair: %v\n%s", err, out)
	}
}

// change makes one change, drawing again when the tree does not allow it.
func (r *randomTree) change() {
	for {
		if what, err := r.tryChange(r.path()); err == nil {
			r.history = append(r.history, strings.ReplaceAll(what, r.root+"/", ""))
			return
		}
	}
}

func (r *randomTree) tryChange(path string) (string, error) {
	switch r.random.IntN(10) {
	case 0:
		other := r.path()
		return "mv " + path + " " + other, os.Rename(path, other)
	case 1, 2:
		target := r.pick("a", "b", "d", "x", "../lib", "../lib/x", "../../lib/y")
		if _, err := os.Readlink(path); err == nil {
			return "ln -sf " + target + " " + path, errors.Join(os.Remove(path), os.Symlink(target, path))
		}
		return "ln -s " + target + " " + path, os.Symlink(target, path)
	case 3:
		info, err := os.Stat(path)
		if err != nil || info.IsDir() {
			return "", os.ErrInvalid
		}
		return "toggle x " + path, os.Chmod(path, info.Mode()^0o111)
	case 4:
		return "mkdir " + path, os.Mkdir(path, 0o777)
	case 5, 6:
		return "rm " + path, os.Remove(path)
	default:
		// One size and one mtime for all contents: neither may vouch for a file.
		text := r.pick("one", "two", "BAD")
		if err := os.WriteFile(path, []byte(text+"\n"), 0o666); err != nil {
			return "", err
		}
		past := time.Unix(1e9, 0)
		return "write " + text + " " + path, os.Chtimes(path, past, past)
	}
}
