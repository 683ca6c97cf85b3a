package config

import (
	"errors"

	"github.com/tailscale/hujson"

	"github.com/hyperfixer/hyperfixer/graph"
)

// document is a config while it is decoded.
type document struct {
	Config
	gates  []graph.Gate
	places []gatePlaces
}

// gateEntry is a gate while it is decoded.
type gateEntry struct {
	graph.Gate
	gatePlaces
}

// gatePlaces has the values that the graph may find fault with.
type gatePlaces struct{ name, dependsOn node }

func configFields() []field[document] {
	return []field[document]{
		{"gates", true, decodeGates},
		{"failFast", false, func(d *decoder, n node, c *document) { c.FailFast = d.bool(n) }},
		{"outDir", false, func(d *decoder, n node, c *document) { c.OutDir = d.outDir(n) }},
		{"ignoreEnv", false, func(d *decoder, n node, c *document) { c.IgnoreEnv = d.globs(n) }},
		{"cache", false, func(d *decoder, n node, c *document) { decodeObject(d, n, `"cache"`, cacheFields(), c) }},
		{"$schema", false, func(d *decoder, n node, _ *document) { d.string(n) }},
	}
}

func cacheFields() []field[document] {
	return []field[document]{
		{"maxSize", false, func(d *decoder, n node, c *document) { c.CacheMaxSize = d.size(n) }},
	}
}

func gateFields() []field[gateEntry] {
	return []field[gateEntry]{
		{"name", true, func(d *decoder, n node, g *gateEntry) { g.Name, g.name = d.nonEmptyString(n), n }},
		{"cost", true, func(d *decoder, n node, g *gateEntry) { g.Cost, _ = d.number(n) }},
		{"command", false, func(d *decoder, n node, g *gateEntry) { g.Command = d.command(n) }},
		{"inputs", false, func(d *decoder, n node, g *gateEntry) { g.Inputs = d.inputs(n) }},
		{"dir", false, func(d *decoder, n node, g *gateEntry) { g.Dir = d.dir(n) }},
		{"dependsOn", false, func(d *decoder, n node, g *gateEntry) { g.DependsOn, _ = d.strings(n); g.dependsOn = n }},
		{"parser", false, func(d *decoder, n node, g *gateEntry) { g.Parser = d.parser(n) }},
		{"fixCommand", false, func(d *decoder, n node, g *gateEntry) { g.FixCommand, _ = d.argv(n) }},
		{"files", false, func(d *decoder, n node, g *gateEntry) { g.Files = d.globs(n) }},
		{"env", false, func(d *decoder, n node, g *gateEntry) { g.Env = d.env(n) }},
		{"timeoutMs", false, func(d *decoder, n node, g *gateEntry) { g.Timeout = d.milliseconds(n) }},
		{"optional", false, func(d *decoder, n node, g *gateEntry) { g.Optional = d.bool(n) }},
		{"enabled", false, func(d *decoder, n node, g *gateEntry) { g.Disabled = !d.bool(n) }},
		{"report", false, func(d *decoder, n node, g *gateEntry) { g.Report = slashed(d.nonEmptyString(n)) }},
		{"outputs", false, func(d *decoder, n node, g *gateEntry) { g.Outputs = d.globs(n) }},
		{"perFile", false, func(d *decoder, n node, g *gateEntry) { g.PerFile = d.bool(n) }},
		{"failOnOutput", false, func(d *decoder, n node, g *gateEntry) { g.FailOnOutput = d.bool(n) }},
	}
}

func decodeGates(d *decoder, n node, doc *document) {
	array, ok := n.Value.Value.(*hujson.Array)
	if !ok {
		d.fail(n, "must be an array of gates")
		return
	}
	doc.gates = make([]graph.Gate, 0, len(array.Elements))
	doc.places = make([]gatePlaces, 0, len(array.Elements))
	fields := gateFields()
	var entry gateEntry
	for i := range array.Elements {
		entry = gateEntry{Gate: graph.Gate{Dir: ".", Timeout: DefaultTimeout}}
		decodeObject(d, n.element(i), "a gate", fields, &entry)
		// A gate without a name has been reported, and must not count as a duplicate too.
		if entry.Name != "" {
			doc.gates = append(doc.gates, entry.Gate)
			doc.places = append(doc.places, entry.gatePlaces)
		}
	}
}

// link builds the graph, and gives each of its problems a position.
func (doc *document) link(d *decoder) *graph.Graph {
	g, err := graph.New(doc.gates)
	problems, _ := errors.AsType[graph.Problems](err)
	for _, problem := range problems {
		at := doc.places[problem.Gate].name
		if problem.Kind != graph.DuplicateName {
			at = doc.places[problem.Gate].dependsOn.element(problem.Edge)
		}
		d.faults = append(d.faults, fault{at.StartOffset, problem})
	}
	return g
}
