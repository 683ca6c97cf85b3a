package runner

import (
	"runtime"
	"strconv"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// keyFormat changes whenever a key or a record comes to mean something else.
const keyFormat = "hyperfixer key 1"

// manifest is everything that a gate can see, in order. Its hash is the key.
type manifest []item

// item is one labelled part of a manifest. It holds no value, only a digest.
type item struct {
	label  string
	digest hashing.Digest
	parts  manifest // of a section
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
func (t *task) manifest(v *view) manifest {
	gate := t.Gate
	command := make([]string, len(gate.Command))
	for i, argument := range gate.Command {
		command[i] = t.env.Portable(argument)
	}
	m := append(make(manifest, 0, 10+len(t.needs)),
		textItem("platform", keyFormat, runtime.GOOS, runtime.GOARCH),
		textItem("command", command...),
		textItem("settings", gate.Dir, gate.Parser, gate.Report, strconv.FormatBool(gate.FailOnOutput)),
		textItem("file list", t.files...),
		textItem("PATH", v.keyedPath(t.dir, t.env)),
		t.env.manifest(),
	)
	for _, seen := range t.sight {
		m = append(m, item{label: seen.label, digest: seen.Digest()})
	}
	for _, need := range t.needs {
		m = append(m, item{label: "gate " + need.Gate.Name, digest: need.key})
	}
	return m
}
