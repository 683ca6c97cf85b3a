package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/hyperfixer/hyperfixer/graph"
)

// decoder reads values from the syntax tree. It notes a bad value and goes on,
// so that one run shows every problem.
type decoder struct {
	text   string
	faults []fault
	// failed has the offsets that failOnce has reported.
	failed map[int]bool
}

// node is a value and the key that messages call it by.
type node struct {
	*hujson.Value
	key string
}

func (n node) kind() hujson.Kind { return n.Value.Value.Kind() }

// element returns item i of a node that is an array.
func (n node) element(i int) node {
	return node{&n.Value.Value.(*hujson.Array).Elements[i], n.key}
}

// field is one key of an object that decodes into a T.
type field[T any] struct {
	key         string
	required    bool
	value       valueType
	description string
	decode      func(*decoder, node, *T)
}

// decodeObject applies a table of at most 64 fields to the object that messages call what.
func decodeObject[T any](d *decoder, n node, what string, fields []field[T], into *T) {
	object, ok := n.Value.Value.(*hujson.Object)
	if !ok {
		d.failAt(n.StartOffset, "%s must be a JSON object", what)
		return
	}
	var seen uint64
	var suggestions []string
	for i := range object.Members {
		member := &object.Members[i]
		key := d.unquote(&member.Name)
		index := slices.IndexFunc(fields, func(f field[T]) bool { return f.key == key })
		switch {
		case index < 0:
			suggestion := graph.Suggest(key, keysOf(fields))
			suggestions = append(suggestions, suggestion)
			d.failAt(member.Name.StartOffset, "unknown key %q in %s%s", key, what, suggestion)
		case seen&(1<<index) != 0:
			d.failDuplicate(&member.Name)
		default:
			seen |= 1 << index
			fields[index].decode(d, node{&member.Value, key}, into)
		}
	}
	for index, f := range fields {
		// A misspelt key is one mistake, not also a missing one.
		if f.required && seen&(1<<index) == 0 && !slices.Contains(suggestions, graph.Suggest(f.key, []string{f.key})) {
			d.failAt(n.StartOffset, "%s needs %q", what, f.key)
		}
	}
}

func keysOf[T any](fields []field[T]) []string {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	return keys
}

func (d *decoder) failDuplicate(name *hujson.Value) {
	d.failAt(name.StartOffset, "duplicate key %q", d.unquote(name))
}

func (d *decoder) literal(v *hujson.Value) string { return d.text[v.StartOffset:v.EndOffset] }

// unquote returns the text of a string, without a copy unless it has escapes.
func (d *decoder) unquote(v *hujson.Value) string {
	quoted := d.literal(v)
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	return hujson.Literal(quoted).String()
}

func (d *decoder) string(n node) (s string, ok bool) {
	if n.kind() != '"' {
		d.fail(n, "must be a string")
		return "", false
	}
	s = d.unquote(n.Value)
	if strings.Contains(s, "\x00") {
		d.fail(n, "must not contain a NUL character")
		return "", false
	}
	return s, true
}

func (d *decoder) nonEmptyString(n node) string {
	s, ok := d.string(n)
	if ok && s == "" {
		d.fail(n, "must not be empty")
	}
	return s
}

// strings returns nil for an array that is empty or wrong.
func (d *decoder) strings(n node) (list []string, ok bool) {
	array, ok := n.Value.Value.(*hujson.Array)
	if !ok {
		d.fail(n, "must be an array of strings")
		return nil, false
	}
	list = slices.Grow(list, len(array.Elements))
	for i := range array.Elements {
		element := n.element(i)
		if element.kind() != '"' {
			d.fail(element, "must be an array of strings")
			return nil, false
		}
		s, ok := d.string(element)
		if !ok {
			return nil, false
		}
		list = append(list, s)
	}
	return list, true
}

func (d *decoder) bool(n node) bool {
	if n.kind() != 't' && n.kind() != 'f' {
		d.fail(n, "must be a boolean")
	}
	return n.kind() == 't'
}

func (d *decoder) number(n node) (number float64, ok bool) {
	number, err := strconv.ParseFloat(d.literal(n.Value), 64)
	if err != nil {
		d.fail(n, "must be a number")
		return 0, false
	}
	return number, true
}
