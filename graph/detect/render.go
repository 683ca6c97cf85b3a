package detect

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

// lineWidth is where a gate goes on in the next line.
const lineWidth = 130

const emptyTemplate = `{
  // Cheaper gates run first. A gate is cached until one of its inputs changes;
  // "auto" is every file that git tracks or does not ignore.
  "gates": [
    // { "name": "lint", "cost": 5, "command": ["make", "lint"], "fixCommand": ["make", "format"], "inputs": "auto" },
    // { "name": "test", "cost": 30, "command": ["make", "test"], "inputs": "auto" }
  ]
}
`

func (d *drafter) render() []byte {
	if len(d.sections) == 0 {
		return []byte(emptyTemplate)
	}
	var out bytes.Buffer
	comment := func(indent, text string) {
		if text != "" && !d.strictJSON {
			fmt.Fprintf(&out, "%s// %s\n", indent, plain.Line(text))
		}
	}
	slices.Sort(d.preamble)
	for _, line := range slices.Compact(d.preamble) {
		comment("", line)
	}
	out.WriteString("{\n  \"gates\": [\n")
	for i, s := range d.sections {
		if i > 0 {
			out.WriteString("\n")
		}
		if len(d.sections) > 1 {
			comment("    ", s.title)
		}
		for j, gate := range s.gates {
			comment("    ", gate.comment)
			out.WriteString(wrapped(gate.fields()))
			if i < len(d.sections)-1 || j < len(s.gates)-1 {
				out.WriteString(",")
			}
			out.WriteString("\n")
		}
	}
	out.WriteString("  ]\n}\n")
	return out.Bytes()
}

func wrapped(fields []string) string {
	var done string
	line := "    { " + fields[0]
	for _, field := range fields[1:] {
		if len(line)+len(field) > lineWidth {
			done, line = done+line+",\n", "      "+field
		} else {
			line += ", " + field
		}
	}
	return done + line + " }"
}

func (p proposal) fields() []string {
	fields := []string{`"name": ` + quoted(p.name), fmt.Sprintf(`"cost": %d`, p.cost)}
	add := func(key, value string, wanted bool) {
		if wanted {
			fields = append(fields, `"`+key+`": `+value)
		}
	}
	list := func(key string, values []string, bareWord string) {
		if len(values) == 1 && values[0] == bareWord {
			add(key, quoted(bareWord), true)
			return
		}
		items := make([]string, len(values))
		for i, value := range values {
			items[i] = quoted(value)
		}
		add(key, "["+strings.Join(items, ", ")+"]", len(items) > 0)
	}
	add("enabled", "false", p.disabled)
	add("dir", quoted(p.dir), p.dir != "" && p.dir != ".")
	if len(p.each) == 1 && strings.HasPrefix(p.each[0], everyMember+":") {
		add("each", quoted(p.each[0]), true)
	} else {
		list("each", p.each, everyMember)
	}
	add("detect", quoted(string(p.recipe)), p.recipe != "")
	list("command", p.command, "")
	list("fixCommand", p.fix, "")
	add("failOnOutput", "true", p.failOnOutput)
	var variables []string
	for _, name := range slices.Sorted(maps.Keys(p.env)) {
		variables = append(variables, quoted(name)+": "+quoted(p.env[name]))
	}
	add("env", "{ "+strings.Join(variables, ", ")+" }", len(variables) > 0)
	list("dependsOn", p.needs, "")
	add("perFile", "true", p.perFile)
	list("files", p.files, "")
	list("inputs", p.inputs, "auto")
	list("outputs", p.outputs, "")
	return fields
}

func quoted(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
