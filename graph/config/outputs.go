package config

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hyperfixer/hyperfixer/graph"
)

const globMeta = `*?[]{}\`

// claim is one glob in a gate's "outputs", from the project's root.
type claim struct {
	gate, element int
	glob          string
	// text is the glob without escapes, and prefix its part before any wildcard.
	text, prefix string
}

func newClaim(dir, written string) claim {
	if strings.ContainsAny(dir, globMeta) {
		for _, meta := range `\*?[]{}` {
			dir = strings.ReplaceAll(dir, string(meta), `\`+string(meta))
		}
	}
	glob := path.Join(dir, written)
	// A directory claims all below it, so these endings add nothing.
	glob = strings.TrimSuffix(strings.TrimSuffix(glob, "/**/*"), "/**")
	text, literal := make([]byte, 0, len(glob)), -1
	for i := 0; i < len(glob); i++ {
		if glob[i] == '\\' && i+1 < len(glob) {
			i++
		} else if literal < 0 && strings.IndexByte(globMeta, glob[i]) >= 0 {
			literal = len(text)
		}
		text = append(text, glob[i])
	}
	c := claim{glob: glob, text: string(text)}
	if c.prefix = c.text; literal >= 0 {
		c.prefix = c.text[:literal]
	}
	return c
}

// covers reports whether the claim plainly takes in a path, or another claim's text.
func (c claim) covers(text string) bool {
	if c.prefix == c.text {
		rest, found := strings.CutPrefix(text, c.text)
		return found && (rest == "" || rest[0] == '/') || c.text == "."
	}
	return c.text == text || doublestar.MatchUnvalidated(c.glob, text) || doublestar.MatchUnvalidated(c.glob+"/**", text)
}

// excludes reports whether one of the gate's "!" outputs covers text.
func excludes(gate *graph.Gate, text string) bool {
	return slices.ContainsFunc(gate.Outputs, func(written string) bool {
		glob, negated := strings.CutPrefix(written, "!")
		return negated && newClaim(gate.Dir, glob).covers(text)
	})
}

// checkOutputs refuses what a restore must never write, and two owners for one file.
func (doc *document) checkOutputs(d *decoder) {
	var claims []claim
	for i := range doc.gates {
		gate := &doc.gates[i]
		for element, written := range gate.Outputs {
			if strings.HasPrefix(written, "!") {
				continue
			}
			c := newClaim(gate.Dir, written)
			c.gate, c.element = i, element
			if why := doc.forbidden(c, written); why != "" {
				d.failOnce(doc.origins[i].outputs.element(element), fmt.Errorf(`"outputs" has %q, which %s`, written, why))
			} else {
				claims = append(claims, c)
			}
		}
	}
	doc.checkOverlaps(d, claims)
}

func (doc *document) forbidden(c claim, written string) (why string) {
	// The alternatives of braces are looked at as if they were directories.
	names := strings.FieldsFunc(c.text, func(r rune) bool { return r == '/' || r == '{' || r == ',' || r == '}' })
	config := filepath.Base(doc.Path)
	switch {
	case written == graph.Auto:
		return `is for "inputs" only; name what the gate writes`
	case isAbsolute(written) || slices.Contains(names, ".."):
		return "is not a relative path inside the project"
	case c.covers(".git") && c.covers(config):
		return "covers the whole project; name what the gate writes"
	case c.covers(".git") || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, ".git") }):
		return "covers .git"
	case c.covers(config) && !excludes(&doc.gates[c.gate], config):
		return "covers the config itself"
	}
	return ""
}

// checkOverlaps compares a claim only with those whose prefix starts its own.
func (doc *document) checkOverlaps(d *decoder, claims []claim) {
	byPrefix, lengthSet := make(map[string][]*claim, len(claims)), map[int]bool{}
	for i := range claims {
		c := &claims[i]
		byPrefix[c.prefix], lengthSet[len(c.prefix)] = append(byPrefix[c.prefix], c), true
	}
	lengths := slices.Sorted(maps.Keys(lengthSet))
	for _, inner := range claims {
		for _, length := range lengths {
			if length > len(inner.prefix) {
				break
			}
			candidates := byPrefix[inner.prefix[:length]]
			if i := slices.IndexFunc(candidates, func(outer *claim) bool { return doc.collides(outer, &inner) }); i >= 0 {
				doc.failOverlap(d, *candidates[i], inner)
				break
			}
		}
	}
}

func (doc *document) collides(outer, inner *claim) bool {
	// Comparing the literal endings first spares most of the matching.
	ending := outer.text[strings.LastIndexAny(outer.text, globMeta+"/")+1:]
	return outer.gate != inner.gate && strings.Contains(inner.text, ending) && outer.covers(inner.text) &&
		!excludes(&doc.gates[outer.gate], inner.text) && !excludes(&doc.gates[inner.gate], inner.text)
}

func (doc *document) failOverlap(d *decoder, outer, inner claim) {
	first, second := outer, inner
	if first.gate > second.gate {
		first, second = second, first
	}
	d.failOnce(doc.origins[second.gate].outputs.element(second.element), fmt.Errorf(
		"gates %q and %q both claim the output %q", doc.gates[first.gate].Name, doc.gates[second.gate].Name, inner.text))
}
