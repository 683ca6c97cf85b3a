//go:build unix && integration

package packaging_test

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/rogpeppe/go-internal/testscript"
)

type actionFile struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []step }
}

type step struct {
	Name, ID, If, Run, Uses string
	Env, With               map[string]string
}

func readAction(ts *testscript.TestScript) string {
	return ts.ReadFile(ts.Getenv("CLONE") + "/action.yml")
}

// actionWorkflow is "action-workflow FILE": the action's steps as a workflow, since actionlint reads no others.
func actionWorkflow(ts *testscript.TestScript, _ bool, args []string) {
	var file actionFile
	ts.Check(yaml.Unmarshal([]byte(readAction(ts)), &file))
	text := "on:\n  workflow_call:\n    inputs:\n"
	for name := range file.Inputs {
		text += "      " + name + ": {type: string}\n"
	}
	_, steps, _ := strings.Cut(readAction(ts), "\n  steps:\n")
	text += "jobs:\n  action:\n    runs-on: ubuntu-latest\n    steps:\n" + steps
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

// action is "action CODE INPUT=VALUE...". It stands in for GitHub's runner, and leaves
// in $WORK/log the name of each step that ran, with its output.
func action(ts *testscript.TestScript, _ bool, args []string) {
	var file actionFile
	ts.Check(yaml.Unmarshal([]byte(readAction(ts)), &file))
	context := expressions{"toJSON(matrix)": "null"}
	for name, input := range file.Inputs {
		context["inputs."+name] = input.Default
	}
	for _, arg := range args[1:] {
		name, value, _ := strings.Cut(arg, "=")
		context["inputs."+name] = value
	}
	ts.Check(os.MkdirAll(filepath.Dir(ts.Getenv("GITHUB_OUTPUT")), 0o777))
	code, log := 0, ""
	for _, step := range file.Runs.Steps {
		if !context.allow(ts, step.If, code != 0) {
			continue
		}
		log += "==> " + step.Name + "\n"
		if step.Uses != "" {
			useCache(ts, step, context)
			continue
		}
		code = cmp.Or(code, runStep(ts, step, context))
		log += ts.ReadFile("stdout") + ts.ReadFile("stderr")
	}
	ts.Check(os.WriteFile(ts.Getenv("WORK")+"/log", []byte(log), 0o666))
	checkExit(ts, code, args[0])
}

func runStep(ts *testscript.TestScript, step step, context expressions) int {
	if strings.Contains(step.Run, "${{") {
		ts.Fatalf("step %q expands an expression into its script", step.Name)
	}
	var argv []string
	for name, value := range step.Env {
		argv = append(argv, name+"="+context.expand(value))
	}
	ts.Check(os.WriteFile(ts.Getenv("GITHUB_OUTPUT"), nil, 0o666))
	code := exitCode(ts, ts.Exec("env", append(argv, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)...))
	for line := range strings.Lines(ts.ReadFile(ts.Getenv("GITHUB_OUTPUT"))) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		context["steps."+step.ID+".outputs."+name] = value
	}
	return code
}

// useCache stands in for actions/cache: an entry never changes, belongs to its
// path as written, and the newest that matches a key is restored.
func useCache(ts *testscript.TestScript, step step, context expressions) {
	path, key := context.expand(step.With["path"]), context.expand(step.With["key"])
	store := filepath.Join(ts.Getenv("WORK"), "service", url.PathEscape(path))
	ts.Check(os.MkdirAll(store, 0o777))
	entries, err := os.ReadDir(store)
	ts.Check(err)
	if strings.HasPrefix(step.Uses, "actions/cache/save@") {
		ts.Check(os.CopyFS(filepath.Join(store, fmt.Sprintf("%03d%s", len(entries), key)), os.DirFS(ts.MkAbs(path))))
		return
	} else if !strings.HasPrefix(step.Uses, "actions/cache/restore@") {
		ts.Fatalf("nothing stands in for %s", step.Uses)
	}
	for _, prefix := range strings.Fields(key + " " + context.expand(step.With["restore-keys"])) {
		for _, entry := range slices.Backward(entries) {
			if saved := entry.Name()[3:]; strings.HasPrefix(saved, prefix) {
				ts.Check(os.CopyFS(ts.MkAbs(path), os.DirFS(filepath.Join(store, entry.Name()))))
				context["steps."+step.ID+".outputs.cache-hit"] = fmt.Sprint(saved == key)
				return
			}
		}
	}
}

// expressions has the values of as much of GitHub's expression language as the action uses.
type expressions map[string]string

func (e expressions) expand(text string) string {
	return regexp.MustCompile(`\$\{\{ \S+ }}`).ReplaceAllStringFunc(text, func(match string) string { return e[strings.Trim(match, "${} ")] })
}

func (e expressions) allow(ts *testscript.TestScript, condition string, failed bool) bool {
	comparison, always := strings.CutPrefix(condition, "always()")
	words := strings.Fields(strings.TrimPrefix(comparison, " &&"))
	if len(words) != 0 && len(words) != 3 {
		ts.Fatalf("cannot evaluate %q", condition)
	}
	return (always || !failed) && (len(words) == 0 || ("'"+e[words[0]]+"'" == words[2]) == (words[1] == "=="))
}

// gitlab is "gitlab CODE": it runs the job of the recipe in docs/ci.md, with its cache.
func gitlab(ts *testscript.TestScript, _ bool, args []string) {
	_, recipe, _ := strings.Cut(ts.ReadFile(ts.Getenv("CLONE")+"/docs/ci.md"), "# .gitlab-ci.yml\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	var file struct {
		Verify struct {
			Script      []string
			AfterScript []string `yaml:"after_script"`
			Cache       struct {
				Paths []string
				When  string
			}
		}
	}
	ts.Check(yaml.Unmarshal([]byte(recipe), &file))
	verify := file.Verify
	if len(verify.Cache.Paths) != 1 || verify.Cache.When != "always" {
		ts.Fatalf("the recipe must always save one path:\n%s", recipe)
	}
	cache, saved := ts.MkAbs(verify.Cache.Paths[0]), filepath.Join(ts.Getenv("WORK"), "service")
	if err := os.CopyFS(cache, os.DirFS(saved)); !errors.Is(err, fs.ErrNotExist) {
		ts.Check(err)
	}
	checkExit(ts, exitCode(ts, ts.Exec("sh", "-ec", strings.Join(verify.Script, "\n"))), args[0])
	ts.Check(ts.Exec("sh", "-ec", strings.Join(verify.AfterScript, "\n")))
	ts.Check(errors.Join(os.RemoveAll(saved), os.CopyFS(saved, os.DirFS(cache))))
}
