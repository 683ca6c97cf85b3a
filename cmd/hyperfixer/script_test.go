//go:build unix

package main_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const (
	configName  = "hyperfixer.config.json"
	defaultGate = `{"name": "check", "cost": 1, "command": ["gate", "check", "nobad"], "parser": "tsc", "inputs": ["src/**"]}`
	gitConfig   = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n"
)

// TestScripts runs testdata/script against the real binary. testdata/README.md
// describes the commands.
func TestScripts(t *testing.T) {
	dependOnSources(t)
	testscript.Run(t, testscript.Params{
		Dir:                "testdata/script",
		Setup:              setUp,
		RequireUniqueNames: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   command(2, exits),
			"gates":   command(0, gates),
			"gone":    command(1, gone),
			"hit":     command(1, hit),
			"ran":     command(1, ran),
			"release": command(1, release),
			"result":  command(2, result),
			"signal":  command(1, signal),
			"verdict": command(1, verdict),
			"write":   command(1, write),
		},
	})
}

// command adapts a script command that needs minArgs arguments and has no negation.
func command(minArgs int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < minArgs {
			ts.Fatalf("this command takes at least %d arguments and no !", minArgs)
		}
		run(ts, args)
	}
}

// setUp moves the archive's files, except bin, into $WORK/project, so that
// $WORK is a place outside the project.
func setUp(env *testscript.Env) error {
	work := env.WorkDir
	env.Vars = append(env.Vars, environment(work)...)
	env.Cd = filepath.Join(work, "project")
	entries, err := os.ReadDir(work)
	errs := []error{err, os.Mkdir(env.Cd, 0o777), os.Chmod(filepath.Dir(work), 0o755)}
	for _, entry := range entries {
		switch name := entry.Name(); name {
		case ".tmp":
		case "bin":
			errs = append(errs, openToAll(filepath.Join(work, name)))
		default:
			errs = append(errs, os.Rename(filepath.Join(work, name), filepath.Join(env.Cd, name)))
		}
	}
	for name, text := range map[string]string{configName: configOf(defaultGate), "src/a.txt": "good\n", "../home/.gitconfig": gitConfig} {
		path := filepath.Join(env.Cd, name)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, writeFile(path, text))
		}
	}
	return errors.Join(errs...)
}

func configOf(gates ...string) string {
	return `{"gates": [` + strings.Join(gates, ",\n") + "]}\n"
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o666)
}

func workFile(ts *testscript.TestScript, name string) string {
	return filepath.Join(ts.Getenv("WORK"), name)
}

func gates(ts *testscript.TestScript, args []string) {
	ts.Check(writeFile(ts.MkAbs(configName), configOf(args...)))
}

func write(ts *testscript.TestScript, args []string) {
	ts.Check(writeFile(ts.MkAbs(args[0]), strings.Join(args[1:], "\n")+"\n"))
}

func exits(ts *testscript.TestScript, args []string) {
	ts.Check(writeFile(workFile(ts, "runs"), ""))
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	checkExit(ts, code, args[0])
}

func checkExit(ts *testscript.TestScript, code int, want string) {
	if !slices.Contains(strings.Split(want, "|"), strconv.Itoa(code)) {
		ts.Fatalf("exit code %d, want %s", code, want)
	}
}

// runs lists the names that the gate tool has noted since the last exits began.
func runs(ts *testscript.TestScript) []string {
	return strings.Fields(ts.ReadFile(workFile(ts, "runs")))
}

func ran(ts *testscript.TestScript, want []string) {
	got := runs(ts)
	switch want[0] {
	case "nothing":
		want = nil
	case "-in-order":
		want = want[1:]
	default:
		slices.Sort(got)
		slices.Sort(want)
	}
	// On a busy machine a shell's SIGCHLD now and then reaches a traced call, and the gate is run again.
	verdict, _ := os.ReadFile(ts.MkAbs(".hyperfixer/verdict.json"))
	if bytes.Contains(verdict, []byte("a signal interrupted a traced call")) && len(got) > len(want) {
		got = slices.Compact(got)
	}
	if !slices.Equal(got, want) {
		ts.Fatalf("ran %v, want %v", got, want)
	}
}

func hit(ts *testscript.TestScript, names []string) {
	for _, name := range names {
		result(ts, []string{name, "status=pass", "reason=cache-hit", "cached=true"})
		if slices.Contains(runs(ts), name) {
			ts.Fatalf("%s is reported as a hit, but it ran", name)
		}
	}
}
