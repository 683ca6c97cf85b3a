package runner

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/report"
)

// share describes a shard for its verdict. Call it before any gate has run.
func (r *run) share(plan *graph.Plan) *report.Share {
	if r.Shard == (graph.Shard{}) {
		return nil
	}
	return &report.Share{Shard: r.Shard, Plan: plan.Whole, Fingerprint: r.views.current().sharedFingerprint(plan.Whole, r.Changed)}
}

// dirFromTop leads from the top of the repository to the root. Without git, a
// checkout on GitHub is a plain folder, which the environment names.
func (r *run) dirFromTop() string {
	p := r.project.shown()
	top := p.top()
	for _, variable := range r.Env {
		if workspace, ok := strings.CutPrefix(variable, "GITHUB_WORKSPACE="); ok && p.repo == nil && workspace != "" {
			top = paths.Resolved(workspace)
		}
	}
	if dir, ok := paths.Below(top, p.Root); ok && dir != "." {
		return dir
	}
	return ""
}

// sources gathers the files that all shards of one commit have alike.
type sources struct {
	*view
	built map[string]bool
	files map[string]hashing.Entry // by absolute path
	// trees says, of each tree that was taken, whether it had such a file.
	trees  map[placedTree]bool
	groups map[*graph.Group]bool
}

type placedTree struct {
	dir    string
	digest hashing.Digest
}

// sharedFingerprint covers the files that the fingerprint does, for the gates of
// every shard. It leaves out those that git does not track and that are either a
// gate's declared output, which only some machines have built, or empty, as the
// file is that the shell has just made for `> shard-1.json`.
func (v *view) sharedFingerprint(planned []string, changedOnly bool) string {
	s := &sources{v, map[string]bool{}, map[string]hashing.Entry{}, map[placedTree]bool{}, map[*graph.Group]bool{}}
	isPlanned := make(map[string]bool, len(planned))
	for _, name := range planned {
		isPlanned[name] = true
	}
	gates := slices.DeleteFunc(v.project.Config.Graph.Gates(), func(g *graph.Gate) bool { return g.Disabled && !isPlanned[g.Name] })
	dirs, inputs := make([]string, len(gates)), make([]*hashing.Tree, len(gates))
	v.Each(len(gates), func(i int) {
		if dir, err := v.dirOf(gates[i]); err == nil {
			dirs[i], inputs[i] = dir, v.inputsOf(gates[i], dir)
		}
	})
	for i, gate := range gates {
		if outputs := written(gate); inputs[i] != nil && len(outputs) > 0 {
			for entry := range v.Outputs(dirs[i], outputs).Entries() {
				s.built[paths.From(dirs[i], entry.Path)] = true
			}
		}
	}
	for i, gate := range gates {
		if inputs[i] != nil {
			s.addGate(gate, dirs[i], inputs[i], changedOnly)
		}
	}

	m := manifest{{label: "config", digest: hashing.Sum(v.project.Config.Source)}}
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		entry := s.files[path]
		name, _ := filepath.Rel(v.Root, path)
		described := strings.Join([]string{filepath.ToSlash(name), (entry.Mode &^ 0o677).String(), entry.Target}, "\x00")
		m = append(m, item{digest: hashing.Sum([]byte(described))}, item{digest: entry.Digest})
	}
	return m.hash().String()
}

// addGate takes the trees that coverage does.
func (s *sources) addGate(gate *graph.Gate, dir string, inputs *hashing.Tree, changedOnly bool) {
	if !s.add(dir, inputs) || changedOnly && takesFiles(gate.Command) && gate.Files == nil {
		s.add(s.Root, s.Match(s.Root, []string{graph.Auto}))
	}
	s.add(dir, s.pinsOf(dir))
	if takesFiles(gate.Command) && gate.Files != nil {
		s.add(dir, s.filesOf(gate, dir))
	}
	if _, scripts := delegates(gate.Command); len(scripts) > 0 {
		s.add(dir, s.Files(dir, s.existing(dir, scripts)))
	}
	s.addGroups(groupsSeenBy(gate))
}

func (s *sources) addGroups(groups []*graph.Group) {
	for _, group := range groups {
		if s.groups[group] {
			continue
		}
		s.groups[group] = true
		for _, p := range group.Packages {
			if dir, err := s.Resolve(p.Dir); err == nil {
				s.add(dir, s.sourcesOf(p))
			}
		}
		s.addGroups(group.Needs)
	}
}

// add reports whether the tree has a file that counts.
func (s *sources) add(dir string, tree *hashing.Tree) bool {
	key := placedTree{dir, tree.Digest()}
	counts, taken := s.trees[key]
	if taken {
		return counts
	}
	empty := hashing.Sum(nil)
	for entry := range tree.Entries() {
		path := paths.From(dir, entry.Path)
		if entry.Mode&fs.ModeDir != 0 {
			continue
		}
		if s.built[path] || entry.Mode.IsRegular() && entry.Digest == empty {
			if tracked, _ := s.GitState(path); !tracked {
				continue
			}
		}
		s.files[path], counts = entry, true
	}
	s.trees[key] = counts
	return counts
}
