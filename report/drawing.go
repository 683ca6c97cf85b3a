package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/internal/plain"
)

// Drawing renders a plan's cost groups and edges. Mermaid and DOT name nodes
// by number, so that a gate's name is only ever a label.
type Drawing struct {
	plan   *graph.Plan
	groups []costGroup
}

type costGroup struct {
	label string
	steps []int
}

// Draw returns the drawing of plan.
func Draw(plan *graph.Plan) Drawing {
	order := make([]int, len(plan.Steps))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(plan.Steps[a].Cost, plan.Steps[b].Cost) })
	d := Drawing{plan: plan}
	for _, i := range order {
		if label := costLabel(plan.Steps[i].Cost); len(d.groups) == 0 || d.groups[len(d.groups)-1].label != label {
			d.groups = append(d.groups, costGroup{label: label})
		}
		last := &d.groups[len(d.groups)-1]
		last.steps = append(last.steps, i)
	}
	return d
}

func costLabel(cost float64) string { return "cost " + strconv.FormatFloat(cost, 'f', -1, 64) }

func (d Drawing) name(step int) string { return plain.Line(d.plan.Steps[step].Gate.Name) }

func (d Drawing) needs(step graph.Step) []string {
	names := make([]string, len(step.Needs))
	for i, need := range step.Needs {
		names[i] = d.plan.Steps[need].Gate.Name
	}
	return names
}

// Text lists the gates by group, each with what it needs.
func (d Drawing) Text() (text []byte) {
	for _, group := range d.groups {
		text = fmt.Appendln(text, group.label)
		for _, i := range group.steps {
			step := d.plan.Steps[i]
			line := d.name(i)
			if step.Cost != step.Gate.Cost {
				line += " (pulled forward from " + costLabel(step.Gate.Cost) + ")"
			}
			text = fmt.Appendf(text, "  %s%s\n", line, prefixed(" <- ", plain.Line(strings.Join(d.needs(step), ", "))))
		}
	}
	return text
}

// Mermaid returns a flowchart.
func (d Drawing) Mermaid() []byte {
	text := []byte("flowchart LR\n")
	for n, group := range d.groups {
		text = fmt.Appendf(text, "  subgraph c%d[\"%s\"]\n", n, group.label)
		for _, i := range group.steps {
			text = fmt.Appendf(text, "    g%d[\"%s\"]\n", i, mermaidLabel(d.name(i)))
		}
		text = append(text, "  end\n"...)
	}
	return d.appendEdges(text, "-->")
}

// mermaidLabel spells most punctuation as entities, since Mermaid reads HTML,
// Markdown, formulas and icon names even between quotes.
func mermaidLabel(name string) string {
	var label []byte
	for _, r := range name {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -/", r) {
			label = append(label, string(r)...)
		} else {
			label = fmt.Appendf(label, "#%d;", r)
		}
	}
	return string(label)
}

// DOT returns a Graphviz graph.
func (d Drawing) DOT() []byte {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	text := []byte("digraph gates {\n  rankdir=LR\n  node [shape=box]\n")
	for n, group := range d.groups {
		text = fmt.Appendf(text, "  subgraph cluster_%d {\n    label=\"%s\"\n", n, group.label)
		for _, i := range group.steps {
			text = fmt.Appendf(text, "    g%d [label=\"%s\"]\n", i, escape.Replace(d.name(i)))
		}
		text = append(text, "  }\n"...)
	}
	return append(d.appendEdges(text, "->"), "}\n"...)
}

func (d Drawing) appendEdges(text []byte, arrow string) []byte {
	for i, step := range d.plan.Steps {
		for _, need := range step.Needs {
			text = fmt.Appendf(text, "  g%d %s g%d\n", need, arrow, i)
		}
	}
	return text
}

// JSON returns the gates in the order of their groups, and those filtered out.
func (d Drawing) JSON() []byte {
	type gate struct {
		Name      string   `json:"name"`
		Family    string   `json:"family,omitempty"`
		Dir       string   `json:"dir"`
		Command   []string `json:"command,omitempty"`
		Cost      float64  `json:"cost"`
		Group     float64  `json:"group"`
		DependsOn []string `json:"dependsOn"`
	}
	document := struct {
		Gates    []gate   `json:"gates"`
		Filtered []string `json:"filteredGates"`
	}{[]gate{}, append([]string{}, d.plan.Filtered...)}
	for _, group := range d.groups {
		for _, i := range group.steps {
			step := d.plan.Steps[i]
			g := step.Gate
			document.Gates = append(document.Gates, gate{g.Name, g.Family, g.Dir, g.Command, g.Cost, step.Cost, d.needs(step)})
		}
	}
	text, _ := json.MarshalIndent(document, "", "  ") // costs came from JSON, so they are finite
	return append(text, '\n')
}
