package config

import (
	"errors"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/graph/detect"
)

// document is a config while it is decoded.
type document struct {
	Config
	entries  []gateEntry
	packages *packageSet
	families map[string]*family
	// gates is the entries expanded; origins has the entry of each.
	gates   []graph.Gate
	origins []*gateEntry
	edges   int
}

// gateEntry is a gate as it is written.
type gateEntry struct {
	graph.Gate
	each   *selection
	family *family
	recipe detect.Recipe
	// commands is what the recipe chose, by package.
	commands map[string][]string
	// These are the values that later checks may find fault with.
	name, dependsOn, eachAt, recipeAt, outputs, perFile node
}

func decodeGates(d *decoder, n node, doc *document) {
	array, ok := n.Value.Value.(*hujson.Array)
	if !ok {
		d.fail(n, "must be an array of gates")
		return
	}
	doc.entries = make([]gateEntry, len(array.Elements))
	fields := gateFields()
	for i := range doc.entries {
		entry, before := &doc.entries[i], len(d.faults)
		entry.Dir, entry.Timeout = ".", DefaultTimeout
		decodeObject(d, n.element(i), "a gate", fields, entry)
		if len(d.faults) > before {
			// The checks across fields would only repeat the mistake.
			entry.Outputs = nil
		} else if entry.PerFile {
			entry.checkPerFile(d)
		}
	}
	// A gate without a name has been reported, and must not count as a duplicate too.
	doc.entries = slices.DeleteFunc(doc.entries, func(entry gateEntry) bool { return entry.Name == "" })
}

func (entry *gateEntry) checkPerFile(d *decoder) {
	if !slices.Contains(entry.Command, graph.Changed) {
		d.fail(entry.perFile, `needs {changed} in "command", to stand for the files that have not passed`)
	}
	if entry.Inputs == nil && entry.Files == nil {
		d.fail(entry.perFile, `needs "inputs" or "files", to say which files are judged`)
	}
	if entry.Outputs != nil {
		d.fail(entry.perFile, `excludes "outputs": a run on some of the files would write only some of them`)
	}
}

// link builds the graph, and gives each of its problems a position.
func (doc *document) link(d *decoder) *graph.Graph {
	g, err := graph.New(doc.gates)
	problems, _ := errors.AsType[graph.Problems](err)
	for _, problem := range problems {
		at := doc.origins[problem.Gate].name
		if problem.Kind != graph.DuplicateName {
			at = doc.dependencyAt(problem.Gate, problem.Edge)
		}
		d.failOnce(at, problem)
	}
	return g
}

// dependencyAt returns the name in "dependsOn" that an edge of a gate came from.
func (doc *document) dependencyAt(gate, edge int) node {
	entry := doc.origins[gate]
	var names []string
	return entry.dependsOn.element(slices.IndexFunc(entry.DependsOn, func(written string) bool {
		names = doc.appendDependencies(names, doc.gates[gate].Package, written)
		return len(names) > edge
	}))
}
