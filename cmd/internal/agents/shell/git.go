package shell

import (
	"path/filepath"
	"slices"
)

// repository is what turns git away from the directory that it runs in.
type repository struct{ gitDir, workTree *word }

// set notes a variable or an option of git's.
func (w *walker) set(name string, value word) {
	switch name {
	case "GIT_DIR", "--git-dir":
		w.gitDir = &value
	case "GIT_WORK_TREE", "--work-tree":
		w.workTree = &value
	case "GIT_INDEX_FILE":
		w.written = true
	}
}

// locate returns the checkouts that hold the index and the files.
func (r repository) locate(at places) (index, files places) {
	index, files = at, at
	if r.workTree != nil {
		files = at.chdir(*r.workTree)
	}
	if r.gitDir != nil {
		index = nil
		for _, dir := range at.chdir(*r.gitDir) {
			if filepath.Base(dir) == ".git" {
				index = index.and(places{filepath.Dir(dir)})
			} else {
				index = index.and(files)
			}
		}
	}
	return index, files
}

func (w *walker) git(args []word, at places) {
	given, command := options{short: "Cc", long: "--git-dir --work-tree --namespace --config-env --attr-source"}.leading(args)
	if len(command) == 0 || given.has("-h", "--help", "-v", "--version") {
		return
	}
	for _, f := range given {
		if f.name == "-C" {
			at = at.chdir(f.value)
		}
		w.set(f.name, f.value)
	}
	index, files := w.locate(at)
	switch args = command[1:]; command[0].text {
	case "commit":
		w.commit(args, index, files)
	case "push":
		w.push(args, index)
	case "add", "stage":
		w.add(args, files)
	case "checkout", "switch":
		w.checkout(args)
	case "branch", "tag":
		w.name(args)
	case "status", "diff", "log", "show", "rev-parse", "remote", "fetch", "ls-files", "describe", "config":
	case placeholder:
		w.doubt(w.line, at)
	default:
		w.written = true
	}
}

func (w *walker) add(args []word, at places) {
	given, pathspecs := options{long: "--chmod --pathspec-from-file"}.anywhere(args)
	var add Add
	for _, f := range given {
		if !slices.Contains([]string{"-A", "--all", "-u", "--update", "-f", "--force", "-v", "--verbose"}, f.name) {
			w.written = true // it may stage less than it names
			return
		}
		add.Options = append(add.Options, f.name)
	}
	w.stage(add, pathspecs, at)
}

// maxAdds bounds the commands that git is given later.
const maxAdds = 32

// stage notes an add, if it is certain what it covers.
func (w *walker) stage(add Add, pathspecs []word, at places) {
	if len(at) != 1 || at[0] == unknown || len(w.adds) >= maxAdds || slices.ContainsFunc(pathspecs, func(path word) bool { return !path.known }) {
		w.written = true
		return
	}
	add.Dir = at[0]
	for _, pathspec := range pathspecs {
		add.Pathspecs = append(add.Pathspecs, pathspec.text)
	}
	w.adds = append(w.adds, add)
}

func (w *walker) commit(args []word, index, files places) {
	given, pathspecs := options{short: "mFCct", attached: "Su", long: "--message --file --reuse-message --reedit-message " +
		"--fixup --squash --author --date --template --cleanup --trailer --pathspec-from-file"}.anywhere(args)
	if given.has("-h", "--help", "--dry-run") && !given.has("--no-dry-run") {
		return
	}
	if given.has("-a", "--all") || len(pathspecs) > 0 {
		w.stage(Add{Options: []string{"-u"}, Alone: len(pathspecs) > 0 && !given.has("-i", "--include")}, pathspecs, files)
	}
	apart := !slices.Equal(index, files) && (w.written || w.adds != nil)
	w.written = w.written || apart || given.has("-p", "--patch", "--interactive", "--pathspec-from-file")
	w.record(Operation{Commit: &Commit{Adds: slices.Clone(w.adds), WorkTree: w.written}}, index)
	if apart {
		w.record(Operation{Commit: &Commit{WorkTree: true}}, files)
	}
	for i := range w.adds {
		w.adds[i].Alone = false // what it left out is still staged
	}
}
