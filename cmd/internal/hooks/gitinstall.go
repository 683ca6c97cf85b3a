package hooks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/git"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/runner"
)

// ErrNoRepository says that there is nowhere to keep git hooks.
var ErrNoRepository = errors.New("not a git repository")

// Folder is where git looks for a work tree's hooks.
type Folder struct {
	Dir  string
	Repo *git.Repo
}

// Find returns the hooks folder of the repository around dir.
func Find(ctx context.Context, dir string) (*Folder, error) {
	repo := git.Find(dir)
	if repo == nil {
		return nil, ErrNoRepository
	}
	hooks, err := repo.HooksDir(ctx)
	return &Folder{hooks, repo}, err
}

// Hook is one of our hooks on disk.
type Hook struct {
	Name, Path string
	// Executable is false if git passes over it.
	Executable bool
}

// Installed lists our hooks in a folder.
func Installed(dir string) (found []Hook) {
	for _, name := range names() {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil && isOurs(string(text)) {
			found = append(found, Hook{name, filepath.Join(dir, name), isExecutable(filepath.Join(dir, name))})
		}
	}
	return found
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.Mode()&0o100 != 0 || runtime.GOOS == "windows")
}

// entry is how a script names the project.
func (f *Folder) entry(p *runner.Project) string {
	dir, _ := paths.Below(f.Repo.Top, p.Root)
	if p.Detected != nil {
		return dir + "/"
	}
	return path.Join(dir, filepath.Base(p.Config.Path))
}

// Install adds the project to each hook, and says what it did. The error has a
// line or more for each hook that it had to leave alone.
func (f *Folder) Install(ctx context.Context, p *runner.Project, binary string) (done []string, err error) {
	entry := f.entry(p)
	if err := f.checkOwner(ctx, entry); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(f.Dir, 0o777); err != nil {
		return nil, err
	}
	for _, name := range names() {
		file := filepath.Join(f.Dir, name)
		data, unread := os.ReadFile(file)
		_, absent := os.Lstat(file)
		if unread != nil && !errors.Is(unread, fs.ErrNotExist) {
			err = errors.Join(err, unread)
			continue
		} else if absent == nil && !isOurs(string(data)) {
			err = errors.Join(err, fmt.Errorf("%s is not hyperfixer's, so it is left alone. %s", file, advice(name, string(data), entry)))
			continue
		}
		s := readScript(name, string(data))
		// A config takes the place of detection in its folder.
		s.projects = slices.DeleteFunc(s.projects, func(old string) bool { return old == entry || old == path.Dir(entry)+"/" })
		s.binary, s.projects = filepath.ToSlash(binary), append(s.projects, entry)
		slices.Sort(s.projects)
		did, failed := replace(file, string(data), s)
		done, err = append(done, did...), errors.Join(err, failed)
	}
	return done, err
}

// Uninstall takes a project out of our hooks, and removes those that serve no
// other. With no project, or one that they do not name, it removes them all.
func (f *Folder) Uninstall(p *runner.Project) (done []string, err error) {
	for _, hook := range Installed(f.Dir) {
		data, unread := os.ReadFile(hook.Path)
		if unread != nil {
			return done, unread
		}
		s := readScript(hook.Name, string(data))
		if p != nil && slices.Contains(s.projects, f.entry(p)) {
			s.projects = slices.DeleteFunc(s.projects, func(old string) bool { return old == f.entry(p) })
		} else {
			s.projects = nil
		}
		did, failed := replace(hook.Path, string(data), s)
		done, err = append(done, did...), errors.Join(err, failed)
	}
	return done, err
}

// replace writes a script over the old text, or removes the hook if the script
// has no project. Text that install would not have written is kept beside it.
func replace(file, old string, s script) (done []string, err error) {
	if len(s.projects) > 0 && old == s.text() && isExecutable(file) {
		return []string{"already installed: " + file}, nil
	}
	if old != "" && old != readScript(s.name, old).text() {
		backup := file + ".old"
		for n := 2; !errors.Is(lstatError(backup), fs.ErrNotExist) && n < 100; n++ {
			backup = file + ".old" + strconv.Itoa(n)
		}
		if err := os.WriteFile(backup, []byte(old), 0o666); err != nil {
			return nil, err
		}
		done = append(done, "kept the earlier text in "+backup)
	}
	verb := "installed "
	if len(s.projects) == 0 {
		verb, err = "removed ", os.Remove(file)
	} else {
		err = writeExecutable(paths.Resolved(file), s.text())
	}
	if err != nil {
		return done, err
	}
	return append(done, verb+file), nil
}

func lstatError(path string) error {
	_, err := os.Lstat(path)
	return err
}

// writeExecutable sets the mode before the name, or git might pass over the hook.
func writeExecutable(file, text string) error {
	temp := file + "." + strconv.Itoa(os.Getpid()) + ".tmp"
	err := os.WriteFile(temp, []byte(text), 0o777)
	if err == nil {
		err = os.Rename(temp, file)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

// checkOwner refuses a folder that husky generates, or that other repositories use too.
func (f *Folder) checkOwner(ctx context.Context, entry string) error {
	var lines string
	for _, name := range names() {
		lines += fmt.Sprintf("\n  %s: %s", name, commandLine(name, entry))
	}
	switch {
	case strings.HasSuffix(filepath.ToSlash(f.Dir), "/.husky/_"):
		return fmt.Errorf("husky manages the hooks. Add these lines to the files in %s:%s", filepath.Dir(f.Dir), lines)
	case paths.Within(f.Repo.Top, f.Dir) || f.Dir == paths.Resolved(filepath.Join(f.Repo.CommonDir, "hooks")) || f.Repo.SetsHooksDir(ctx):
		return nil
	}
	return fmt.Errorf("other repositories use the hooks in %s too. Set core.hooksPath in this one, or have these run here:%s", f.Dir, lines)
}

func commandLine(name, entry string) string {
	line := "hyperfixer git-hook " + name
	if entry != "./" && entry != "hyperfixer.config.json" {
		line += " --project " + quote(entry)
	}
	return line
}

// advice says what to add to a foreign hook, or to the config of the tool that wrote it.
func advice(name, text, entry string) string {
	line := commandLine(name, entry)
	switch text = strings.ToLower(text); {
	case name == PrePush && strings.Contains(text, "lefthook"):
		// lefthook skips a command, but not a script, if the current branch has nothing to push.
		return "Add to lefthook.yml:\n  pre-push:\n    scripts:\n      hyperfixer.sh:\n        runner: sh\n        use_stdin: true\n" +
			"and put this line in .lefthook/pre-push/hyperfixer.sh:\n  " + line
	case name == PrePush && strings.Contains(text, "pre-commit.com"):
		return "pre-commit tells its hooks of one pushed ref only, so put these lines in an executable pre-push.legacy beside it:" +
			"\n  #!/bin/sh\n  " + line
	case strings.Contains(text, "lefthook"):
		return fmt.Sprintf("Add to lefthook.yml:\n  %s:\n    commands:\n      hyperfixer:\n        run: %q", name, line)
	case strings.Contains(text, "pre-commit.com"):
		return fmt.Sprintf("Add to the repos in .pre-commit-config.yaml:\n  - repo: local\n    hooks:\n"+
			"      - {id: hyperfixer-%s, name: hyperfixer, entry: %q, language: system, pass_filenames: false, always_run: true, stages: [%[1]s]}",
			name, line)
	}
	return fmt.Sprintf("Add this line to it:\n  %s || exit", line)
}
