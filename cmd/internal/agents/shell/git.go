package shell

import (
	"path/filepath"
	"slices"
	"strings"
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
		if len(args) > 0 && args[len(args)-1].known && (len(args) == 1 || args[0].text == "-q") {
			w.head = args[len(args)-1].text
		}
		w.written = true
	case "status", "diff", "log", "show", "rev-parse", "branch", "remote", "fetch", "ls-files", "describe", "config", "tag":
	case placeholder:
		w.doubt(w.line, at)
	default:
		w.written = true
	}
}

func (w *walker) add(args []word, at places) {
	w.written = true
	given, pathspecs := options{long: "--chmod --pathspec-from-file"}.anywhere(args)
	for _, f := range given {
		if !slices.Contains([]string{"-A", "--all", "-u", "--update", "-f", "--force", "-v", "--verbose"}, f.name) {
			return // it may stage less than it names
		}
	}
	tracked := given.has("-u", "--update")
	if len(pathspecs) > 0 || tracked || given.has("-A", "--all") {
		w.adds = withAdd(w.adds, pathspecs, tracked, at)
	}
}

// maxAdds bounds the questions that git is asked later. Leaving one out only verifies more.
const maxAdds = 16

// withAdd appends a staging if it is certain what it covers.
func withAdd(adds []Add, pathspecs []word, trackedOnly bool, at places) []Add {
	if len(at) != 1 || at[0] == unknown || len(adds) >= maxAdds {
		return adds
	}
	add := Add{Dir: at[0], TrackedOnly: trackedOnly}
	for _, pathspec := range pathspecs {
		if !pathspec.known {
			return adds
		}
		add.Pathspecs = append(add.Pathspecs, pathspec.text)
	}
	return append(slices.Clip(adds), add)
}

func (w *walker) commit(args []word, index, files places) {
	given, pathspecs := options{short: "mFCct", attached: "Su", long: "--message --file --reuse-message --reedit-message " +
		"--fixup --squash --author --date --template --cleanup --trailer --pathspec-from-file"}.anywhere(args)
	if given.has("-h", "--help", "--dry-run") && !given.has("--no-dry-run") {
		return
	}
	commit := Commit{Index: true, WorkTree: true, Adds: w.adds}
	switch {
	case given.has("-a", "--all"):
		commit.Adds = withAdd(w.adds, nil, true, files)
	case len(pathspecs) == 0:
		commit.WorkTree = w.written || given.has("-p", "--patch", "--interactive", "--pathspec-from-file")
	case given.has("-i", "--include"):
		commit.Adds = withAdd(w.adds, pathspecs, true, files)
	default:
		// A path leaves the index out, but an expansion may turn out to be none.
		commit.Index = !slices.ContainsFunc(pathspecs, func(path word) bool { return path.known })
	}
	w.record(Operation{Commit: &commit}, index)
	if commit.WorkTree && !slices.Equal(index, files) {
		w.record(Operation{Commit: &Commit{WorkTree: true}}, files)
	}
	w.committed = true
}

func (w *walker) push(args []word, at places) {
	given, operands := options{short: "o", long: "--push-option --repo --receive-pack --exec --recurse-submodules"}.anywhere(args)
	if given.has("-h", "--help", "-n", "--dry-run", "-d", "--delete") && !given.has("--no-dry-run") {
		return
	}
	push := Push{AfterCommit: w.committed}
	if given.has("--all", "--branches", "--mirror") {
		push.Families = append(push.Families, "--branches")
	}
	if given.has("--tags", "--mirror") {
		push.Families = append(push.Families, "--tags")
	}
	if len(operands) < 2 && push.Families == nil {
		push.Revisions = []string{w.head}
	}
	for _, refspec := range operands[min(1, len(operands)):] {
		switch source, _, _ := strings.Cut(strings.TrimPrefix(refspec.text, "+"), ":"); {
		case refspec.text == ":" || refspec.text == "+:":
			push.Families = append(push.Families, "--branches")
		case source == "" || source == "tag": // a deletion, or the keyword before a tag's name
		case source == "HEAD" || source == "@" || strings.Contains(source, placeholder):
			push.Revisions = append(push.Revisions, w.head)
		case strings.Contains(source, "*"):
			push.Families = append(push.Families, "--glob="+source)
		default:
			push.Revisions = append(push.Revisions, source)
		}
	}
	if push.Revisions != nil || push.Families != nil {
		w.record(Operation{Push: &push}, at)
	}
}
