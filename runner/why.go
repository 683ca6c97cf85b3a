package runner

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/facts"
	"github.com/hyperfixer/hyperfixer/runner/internal/observe"
)

// facts spells the task's manifest out, down to single files and variables.
func (t *task) facts() facts.List {
	var list facts.List
	for _, item := range t.manifest() {
		switch {
		case item.tree != nil:
			for e := range item.tree.Entries() {
				list = append(list, facts.Fact{Label: t.labelOf(item.label, e), State: entryState(e)})
			}
		case item.label == packagesLabel:
			for _, p := range packagesSeenBy(t.Gate) {
				list = append(list, facts.Fact{Label: "package " + p.Dir, State: short(t.view.sourcesOf(p).Digest())})
			}
		case item.label == envLabel:
			// So few bits cannot confirm a guess at a secret.
			for _, variable := range item.parts {
				list = append(list, facts.Fact{Label: "env " + variable.label, State: short(variable.digest) & 0xfff})
			}
		case item.label != fileListLabel:
			list = append(list, facts.Fact{Label: item.label, State: short(item.digest)})
		}
	}
	return list
}

func (v *view) observedFacts(set observe.Set) (list facts.List) {
	for _, state := range v.survey.States(set) {
		list = append(list, facts.Fact{Label: state.Label, State: entryState(state.Entry)})
	}
	return list
}

func (t *task) labelOf(section string, e hashing.Entry) string {
	switch {
	case section == toolLabel && (path.IsAbs(e.Path) || e.Path[1:min(2, len(e.Path))] == ":"):
		return "tool " + path.Base(e.Path)
	case t.Gate.Dir == "." || path.IsAbs(e.Path):
		return e.Path
	}
	return path.Join(t.Gate.Dir, e.Path)
}

func short(digest hashing.Digest) uint64 { return binary.LittleEndian.Uint64(digest[:]) }

func entryState(e hashing.Entry) uint64 {
	if e.Target == "" {
		return short(e.Digest) + uint64(e.Mode&0o100)
	}
	target := fnv.New64a()
	_, _ = target.Write([]byte(e.Target))
	return target.Sum64()
}

// differences says why the task is no hit. obstacle is what kept a pass under
// its own key from standing, if there was one.
func (c *cache) differences(ctx context.Context, t *task, obstacle error) []string {
	if obstacle != nil {
		return []string{obstacle.Error()}
	}
	var variants []variant
	if t.lastPass, variants = c.lastPass(ctx, t.Gate); variants == nil {
		return []string{"no earlier pass"}
	}
	if t.lastSet = variants[0].set; t.lastPass == t.key && !t.accepts(variants[0].thoroughness) {
		return []string{"its last pass was not observed"}
	}
	p := c.pass(ctx, variants[0].pass)
	if p == nil || p.Facts == 0 {
		return []string{"its last pass is no longer in the cache"}
	}
	data, err := c.readBlob(ctx, p.blob(p.Facts))
	if err != nil {
		return []string{err.Error()}
	}
	now := append(t.facts(), t.view.observedFacts(c.readSet(ctx, t.lastSet))...)
	if differences := now.Differences(facts.Decode(data)); len(differences) > 0 {
		if t.lastPass == t.key && c.run.lastPasses().inCopy && strings.Contains(differences[0], "node_modules/") {
			return slices.Insert(differences, 0, "its last pass was in the private copy, where packages are links")
		}
		return differences
	}
	if t.lastPass == t.key {
		return []string{"something that a dependency reads changed"}
	}
	return []string{"its environment or its list of files changed"}
}

func summarize(differences []string) string {
	if len(differences) > 1 {
		return fmt.Sprintf("%s (+%d more)", differences[0], len(differences)-1)
	}
	return differences[0]
}

// lastPass returns the key of the gate's pass in the last verdict, since a hit
// leaves no trace in the store, and otherwise of its latest stored pass.
func (c *cache) lastPass(ctx context.Context, gate *graph.Gate) (key hashing.Digest, variants []variant) {
	if data, _ := hex.DecodeString(c.run.lastPasses().keys[gate.Name]); copy(key[:], data) == len(key) {
		if variants = c.variants(ctx, key); variants != nil {
			return key, variants
		}
	}
	if record, _ := c.get(ctx, lastPassKey(gate)); copy(key[:], record.Data) == len(key) {
		return key, c.variants(ctx, key)
	}
	return hashing.Digest{}, nil
}

func (c *cache) setLastPass(gate *graph.Gate, key hashing.Digest) {
	c.cas.Put(lastPassKey(gate), cas.Record{Data: key[:]})
}

func lastPassKey(gate *graph.Gate) hashing.Digest { return textItem("", "last pass", gate.Name).digest }

// lastPasses is what passed in the project's last verdict.
type lastPasses struct {
	keys   map[string]string // by gate
	inCopy bool
}

func passesIn(p *Project) lastPasses {
	passes := lastPasses{keys: map[string]string{}}
	if verdict, err := p.lastVerdict(); err == nil {
		passes.inCopy = verdict.PrivateCopy
		for _, result := range verdict.Gates {
			if result.Status == report.Pass {
				passes.keys[result.Gate] = result.Key
			}
		}
	}
	return passes
}
