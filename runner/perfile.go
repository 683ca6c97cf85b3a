package runner

import (
	"bytes"
	"context"
	"path"
	"slices"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/runner/internal/observe"
)

// fileMark stands for one file's path and content.
type fileMark [16]byte

// passedFiles is the files that a perFile gate has passed under one rest of its
// manifest. They share a record, so an edit costs one look-up however many there are.
type passedFiles struct {
	key     hashing.Digest
	current []fileMark      // of the gate's files, in order
	own     map[string]bool // by path from the root
	// observed is what else the tool read for the earlier files, which stand only while that does.
	observed observed
	set      observe.Set
	earlier  []byte // marks, the latest first
}

// splitByFile returns nil unless the gate judges each file alone. Without
// "files" nothing tells its sources from its configs.
func (t *task) splitByFile() *passedFiles {
	if !t.Gate.PerFile || t.Gate.Files == nil {
		return nil
	}
	states := map[string]hashing.Digest{}
	for e := range t.view.Match(t.dir, t.Gate.Files).Entries() {
		states[e.Path] = entryDigest(states[e.Path], e)
	}
	configs := t.configFiles(states)
	var rest []byte
	for _, label := range [...]string{inputsLabel, filesLabel} {
		for e := range t.seen(label).Entries() {
			if _, own := states[e.Path]; !own || configs[e.Path] {
				digest := entryDigest(hashing.Digest{}, e)
				rest = append(rest, digest[:]...)
			}
		}
	}
	m := slices.DeleteFunc(t.manifest(), func(i item) bool { return i.label == inputsLabel || i.label == filesLabel || i.label == fileListLabel })
	passed := &passedFiles{key: append(m, item{label: "other inputs", digest: hashing.Sum(rest)}).hash()}
	passed.own = make(map[string]bool, len(states))
	for file := range states {
		if !configs[file] {
			passed.own[path.Join(t.Gate.Dir, file)] = true
		}
	}
	for _, file := range t.files {
		state := states[file]
		passed.current = append(passed.current, fileMark(state[:]))
	}
	return passed
}

func entryDigest(previous hashing.Digest, e hashing.Entry) hashing.Digest {
	data := append(append(make([]byte, 0, 256), previous[:]...), e.Digest[:]...)
	return hashing.Sum(append(hashing.AppendText(hashing.AppendText(data, e.Path), e.Target), byte(e.Mode&0o100)))
}

// narrow leaves a perFile task only the files that have not passed as they are,
// and reports whether none is left.
func (c *cache) narrow(ctx context.Context, t *task) bool {
	if t.passed = t.splitByFile(); t.passed == nil {
		return false
	}
	if record, found := c.get(ctx, t.passed.key); found && len(record.Blobs) > 0 && len(record.Data) == variantSize {
		v := decodeVariant(record.Data)
		state, ok := c.stateOf(ctx, t, v.set)
		if seen := (observed{v.thoroughness, v.set, state}); ok && t.accepts(v.thoroughness) && t.keyWith(t.passed.key, seen) == v.pass {
			t.passed.earlier, _ = c.readBlob(ctx, record.Blobs[0])
			t.passed.observed, t.passed.set = seen, c.readSet(ctx, v.set)
		}
	}
	known := marksIn(t.passed.earlier)
	t.due = []string{}
	for i, file := range t.files {
		if !known[t.passed.current[i]] {
			t.due = append(t.due, file)
		}
	}
	return len(t.due) == 0
}

// extend joins what the tool read this time to what it read for the earlier
// files. The files themselves are left out: each has its mark.
func (p *passedFiles) extend(set observe.Set) observe.Set {
	return set.Union(p.set, func(dir, name string) bool { return p.own[path.Join(dir, name)] })
}

func marksIn(data []byte) map[fileMark]bool {
	marks := make(map[fileMark]bool, len(data)/len(fileMark{}))
	for ; len(data) >= len(fileMark{}); data = data[len(fileMark{}):] {
		marks[fileMark(data)] = true
	}
	return marks
}

// storePassedFiles keeps the gate's files, and some earlier versions for a switch of branch.
func (c *cache) storePassedFiles(t *task, set []hashing.Digest) error {
	if t.passed == nil {
		return nil
	}
	const size, earlierVersions = len(fileMark{}), 4096
	data := make([]byte, 0, len(t.passed.current)*size)
	for _, mark := range t.passed.current {
		data = append(data, mark[:]...)
	}
	current := marksIn(data)
	limit := len(data) + earlierVersions*size
	if c.run.Changed { // the files that did not change are among the earlier ones
		limit += len(t.passed.earlier)
	}
	for rest := t.passed.earlier; len(rest) >= size && len(data) < limit; rest = rest[size:] {
		if !current[fileMark(rest)] {
			data = append(data, rest[:size]...)
		}
	}
	blob, err := c.cas.PutBlob(bytes.NewReader(data))
	if err == nil {
		v := variant{t.observed.thoroughness, t.observed.set, t.keyWith(t.passed.key, t.observed)}
		c.cas.Put(t.passed.key, cas.Record{Data: v.appendTo(nil), Blobs: append([]hashing.Digest{blob}, set...)})
	}
	return err
}
