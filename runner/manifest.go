package runner

import (
	"cmp"
	"runtime"
	"strconv"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// keyFormat changes whenever a key or a record comes to mean something else.
const keyFormat = "hyperfixer key 2"

// manifest is everything that a gate can see, in order. Its hash is the key.
type manifest []item

// item is one labelled part of a manifest. It holds no value, only a digest.
type item struct {
	label  string
	digest hashing.Digest
	parts  manifest      // of a section
	tree   *hashing.Tree // of a set of files
}

// The labels that more than the manifest itself refers to.
const (
	inputsLabel   = "inputs"
	filesLabel    = "files"
	fileListLabel = "file list"
	toolLabel     = "tool"
	envLabel      = "env"
	packagesLabel = "packages"
)

func treeItem(label string, tree *hashing.Tree) item {
	return item{label: label, digest: tree.Digest(), tree: tree}
}

func textItem(label string, texts ...string) item {
	data := make([]byte, 0, 256)
	for _, text := range texts {
		data = hashing.AppendText(data, text)
	}
	return item{label: label, digest: hashing.Sum(data)}
}

func section(label string, parts manifest) item {
	return item{label: label, digest: parts.hash(), parts: parts}
}

func (m manifest) hash() hashing.Digest {
	data := make([]byte, 0, 1024)
	for _, item := range m {
		data = append(hashing.AppendText(data, item.label), item.digest[:]...)
	}
	return hashing.Sum(data)
}

// manifest lists what the task's result depends on. The timeout is absent: a
// record keeps its duration, and is a miss if that no longer fits.
func (t *task) manifest() manifest {
	gate := t.Gate
	command := make([]string, len(gate.Command))
	for i, argument := range gate.Command {
		command[i] = t.env.Portable(argument)
	}
	settings := append([]string{gate.Dir, gate.Parser, gate.Report, strconv.FormatBool(gate.FailOnOutput), strconv.FormatBool(gate.PerFile), strconv.FormatBool(gate.Unobserved)}, gate.Outputs...)
	m := append(append(make(manifest, 0, 12+len(t.needs)), textItem("command", command...)), t.sight...)
	m = append(m,
		textItem(fileListLabel, t.files...),
		item{label: packagesLabel, digest: t.view.closureOf(groupsSeenBy(gate)).digest},
		t.env.manifest(),
		textItem("env PATH", t.view.keyedPath(t.dir, t.env)),
		textItem("the gate's settings", settings...),
		textItem("platform", keyFormat, runtime.GOOS, runtime.GOARCH),
	)
	for _, need := range t.needs {
		m = append(m, item{label: "gate " + need.Gate.Name, digest: *cmp.Or(need.built, &need.key)})
	}
	return m
}
