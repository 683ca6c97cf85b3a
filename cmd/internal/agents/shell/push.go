package shell

import (
	"slices"
	"strings"
)

// maxRevisions bounds what one name may stand for.
const maxRevisions = 32

func union(some, others []string) []string {
	for _, revision := range others {
		if len(some) < maxRevisions && !slices.Contains(some, revision) {
			some = append(slices.Clip(some), revision)
		}
	}
	return some
}

// revisions returns what a name may stand for by this point of the line.
func (w *walker) revisions(name string) []string {
	switch {
	case name == "HEAD" || name == "@" || strings.Contains(name, placeholder):
		return w.heads
	case name == "-":
		return []string{"@{-1}"}
	case w.names[name] != nil:
		return w.names[name]
	}
	return []string{name}
}

func (w *walker) checkout(args []word) {
	given, operands := options{short: "bBcC", long: "--create --force-create --orphan"}.anywhere(args)
	if len(operands) > 0 || !given.has("-b", "-c", "--create") {
		w.written = true // only a new branch at HEAD leaves the files alone
	}
	if len(operands) > 1 || slices.ContainsFunc(args, func(arg word) bool { return arg.text == "--" }) {
		return // it restores files
	}
	if w.switched = true; len(operands) == 1 {
		w.heads = w.revisions(operands[0].text)
	}
	for _, f := range given {
		if f.value.text != "" {
			w.names[f.value.text] = w.heads
		}
	}
}

// name follows a git branch or a git tag that says where the name starts.
func (w *walker) name(args []word) {
	if _, operands := (options{short: "Fu", long: "--message --file"}).anywhere(args); len(operands) > 1 {
		// With tag's -m, the message is among the operands.
		start := w.revisions(operands[len(operands)-1].text)
		for _, name := range operands[:len(operands)-1] {
			w.names[name.text] = union(start, w.revisions(name.text))
		}
	}
}

func (w *walker) newPush() *Push {
	return &Push{After: slices.Clip(w.commits), Unmoved: w.unmoved, Switched: w.switched}
}

func (w *walker) push(args []word, at places) {
	given, operands := options{short: "o", long: "--push-option --repo --receive-pack --exec --recurse-submodules"}.anywhere(args)
	if given.has("-h", "--help", "-n", "--dry-run", "-d", "--delete") && !given.has("--no-dry-run") {
		return
	}
	push := w.newPush()
	if given.has("--all", "--branches", "--mirror") {
		push.Families = append(push.Families, "--branches")
	}
	if given.has("--tags", "--mirror") {
		push.Families = append(push.Families, "--tags")
	}
	if len(operands) < 2 && push.Families == nil {
		push.Revisions = w.heads
	}
	for _, refspec := range operands[min(1, len(operands)):] {
		switch source, _, _ := strings.Cut(strings.TrimPrefix(refspec.text, "+"), ":"); {
		case refspec.text == ":" || refspec.text == "+:":
			push.Families = append(push.Families, "--branches")
		case source == "" || source == "tag": // a deletion, or the keyword before a tag's name
		case strings.Contains(source, "*"):
			push.Families = append(push.Families, "--glob="+source)
		default:
			push.Revisions = append(push.Revisions, w.revisions(source)...)
		}
	}
	if push.Revisions != nil || push.Families != nil {
		w.record(Operation{Push: push}, at)
	}
}
