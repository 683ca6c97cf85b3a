package config

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tailscale/hujson"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/parsers"
)

// command refuses an empty argv, which would turn the gate off unnoticed.
func (d *decoder) command(n node) []string {
	argv, ok := d.argv(n)
	if ok && len(argv) == 0 {
		d.fail(n, "must not be empty; leave it out to skip the gate")
	}
	return argv
}

func (d *decoder) argv(n node) (argv []string, ok bool) {
	argv, ok = d.strings(n)
	for i, arg := range argv {
		switch {
		case i == 0 && (arg == "" || arg == graph.Changed):
			d.fail(n.element(i), "must start with a program, not %q", arg)
		case arg != graph.Changed && strings.Contains(arg, graph.Changed):
			d.fail(n.element(i), `has {changed} inside a longer argument; it must stand alone. `+
				`A shell gets the files as "$@": ["sh", "-c", "tool \"$@\"", "sh", "{changed}"]`)
		}
	}
	return argv, ok
}

func (d *decoder) parser(n node) string {
	name, ok := d.string(n)
	if ok && !slices.Contains(parsers.Names(), name) {
		d.failAt(n.StartOffset, "unknown parser %q%s", name, graph.Suggest(name, parsers.Names()))
	}
	return name
}

// dir applies the same rules on every system, since a config is shared between them.
func (d *decoder) dir(n node) string {
	written, _ := d.string(n)
	dir := slashed(written)
	if isAbsolute(dir) || climbs(dir) {
		d.fail(n, "must be a relative path inside the config's directory, not %q", written)
	}
	return dir
}

func isAbsolute(name string) bool { return path.IsAbs(name) || len(name) >= 2 && name[1] == ':' }

func climbs(clean string) bool { return strings.HasPrefix(clean+"/", "../") }

// outDir refuses a directory that holds the project: the out dir is no gate's input.
func (d *decoder) outDir(n node) string {
	written, ok := d.string(n)
	if base := path.Base(slashed(written)); ok && (base == "." || base == "..") {
		d.fail(n, "must be a directory of its own, not %q, which holds the project", written)
	}
	return written
}

func slashed(written string) string { return path.Clean(strings.ReplaceAll(written, `\`, "/")) }

func (d *decoder) env(n node) map[string]string {
	object, ok := n.Value.Value.(*hujson.Object)
	if !ok {
		d.fail(n, "must be an object of strings")
		return nil
	}
	env := make(map[string]string, len(object.Members))
	for i := range object.Members {
		member := &object.Members[i]
		name := d.unquote(&member.Name)
		if _, taken := env[name]; taken {
			d.failDuplicate(&member.Name)
		} else if name == "" || strings.ContainsAny(name, "=\x00") {
			d.failAt(member.Name.StartOffset, "%q is not the name of a variable", name)
		}
		env[name], _ = d.string(node{&member.Value, name})
	}
	return env
}

func (d *decoder) milliseconds(n node) time.Duration {
	ms, ok := d.number(n)
	if ok && ms <= 0 {
		d.fail(n, "must be a positive number")
	}
	return time.Duration(saturate(ms * float64(time.Millisecond)))
}

func (d *decoder) size(n node) int64 {
	text := d.literal(n.Value)
	if n.kind() == '"' {
		text = d.unquote(n.Value)
	}
	size, ok := ParseSize(text)
	if !ok {
		d.fail(n, `must be a positive number of bytes, or a size such as "500MB" or "2 GB"`)
	}
	return size
}

// ParseSize reads a positive number of bytes, or a size such as "500MB" or "1.5 GiB".
func ParseSize(text string) (bytes int64, ok bool) {
	text = strings.TrimSpace(text)
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	size := number * unitSize(text[len(digits):])
	if err != nil || !(size >= 1) {
		return 0, false
	}
	return saturate(size), true
}

// unitSize returns 0 for an unknown unit.
func unitSize(unit string) float64 {
	unit = strings.ToUpper(unit)
	for power, prefix := range [...]string{"", "K", "M", "G", "T"} {
		switch unit {
		case prefix, prefix + "B":
			return math.Pow(1000, float64(power))
		case prefix + "IB":
			return math.Pow(1024, float64(power))
		}
	}
	return 0
}

// saturate rounds up to an integer, leaving room for callers to add to it.
func saturate(x float64) int64 { return int64(min(math.Ceil(x), 1<<62)) }
