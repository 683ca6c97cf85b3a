package runner

import (
	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/hashing"
)

// fingerprint returns the Merkle root over the config and the inputs of every
// gate that is enabled or among the tasks. A task that was keyed counts with
// the inputs that it was keyed on, so an edit during the run is not vouched for.
func (v *view) fingerprint(changedOnly bool, tasks []*task) string {
	covered := make(map[string]*hashing.Digest, len(tasks))
	for _, t := range tasks {
		covered[t.Gate.Name] = t.covered
	}
	return v.fingerprintWith(changedOnly, covered)
}

// cover takes the part of the gates that ran without a key as soon as their
// group has ended, so that an edit made during a later group is not vouched for.
func (r *run) cover(group []*task) {
	for _, t := range group {
		if t.covered == nil && t.result.ExitCode != nil {
			t.covered = new(r.views.current().currentCoverage(t.Gate, r.Changed))
		}
	}
}

// fingerprintWith looks up the gates that covered leaves nil or out. It is
// empty, and so matches no tree, if there are too many files to look at.
func (v *view) fingerprintWith(changedOnly bool, covered map[string]*hashing.Digest) string {
	gates := v.project.Config.Graph.Gates()
	m := make(manifest, len(gates), len(gates)+1)
	v.Each(len(gates), func(i int) {
		switch digest, ran := covered[gates[i].Name]; {
		case digest != nil:
			m[i].digest = *digest
		case ran || !gates[i].Disabled:
			m[i].digest = v.currentCoverage(gates[i], changedOnly)
		}
	})
	if v.Overflow() != nil {
		return ""
	}
	return append(m, item{label: "config", digest: hashing.Sum(v.project.Config.Source)}).hash().String()
}

func (v *view) currentCoverage(gate *graph.Gate, changedOnly bool) hashing.Digest {
	dir, err := v.dirOf(gate)
	if err != nil {
		return hashing.Digest{}
	}
	return v.coverage(gate, dir, v.inputsOf(gate, dir), changedOnly)
}

// coverage is a gate's part of the fingerprint. Where its inputs do not say
// what it reads, all that git sees stands in for them.
func (v *view) coverage(gate *graph.Gate, dir string, inputs *hashing.Tree, changedOnly bool) hashing.Digest {
	m := manifest{{digest: inputs.Digest()}, {digest: v.pinsOf(dir).Digest()}, {digest: v.closureOf(groupsSeenBy(gate)).digest}}
	if takesFiles(gate.Command) && gate.Files != nil {
		m = append(m, item{digest: v.filesOf(gate, dir).Digest()})
	}
	if _, scripts := delegates(gate.Command); len(scripts) > 0 {
		m = append(m, item{digest: v.Files(dir, v.existing(dir, scripts)).Digest()})
	}
	if inputs.Empty() || changedOnly && takesFiles(gate.Command) && gate.Files == nil {
		m = append(m, item{digest: v.Match(v.Root, []string{graph.Auto}).Digest()})
	}
	return m.hash()
}
