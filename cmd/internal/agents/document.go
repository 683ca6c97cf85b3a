package agents

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// maxBrackets protects hujson, which recurses without a limit.
const maxBrackets = 100_000

const blank = " \t\r\n"

// document is a JSON file that is edited in place: what no edit touches keeps its bytes.
type document struct {
	root                  hujson.Value
	mark, newline, indent string
}

func parseDocument(data []byte) (*document, error) {
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("it has over %d lists and objects", maxBrackets)
	}
	d := &document{newline: newlineOf(string(data)), indent: "  "}
	text, marked := strings.CutPrefix(string(data), byteOrderMark)
	if marked {
		d.mark = byteOrderMark
	}
	if strings.Trim(text, blank) == "" {
		text = "{}" + d.newline
	}
	var err error
	// hujson refuses a line comment that ends the file; bytes takes this newline off again.
	if d.root, err = hujson.Parse([]byte(text + "\n")); err != nil {
		return nil, fmt.Errorf("invalid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	top, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it must hold a JSON object")
	}
	if len(top.Members) > 0 {
		if before := string(top.Members[0].Name.BeforeExtra); strings.Contains(before, "\n") {
			d.indent = cmp.Or(before[len(strings.TrimRight(before, " \t")):], d.indent)
		}
	}
	return d, nil
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (d *document) bytes() []byte {
	packed := d.root.Pack()
	return append([]byte(d.mark), packed[:len(packed)-1]...)
}

// memberIndex finds the last member of that name, which is the one that counts.
func memberIndex(object *hujson.Object, name string) int {
	for i, m := range slices.Backward(object.Members) {
		if textOf(&m.Name) == name {
			return i
		}
	}
	return -1
}

// member returns nil unless value is an object with that member.
func member(value *hujson.Value, name string) *hujson.Value {
	if object, ok := value.Value.(*hujson.Object); ok {
		if i := memberIndex(object, name); i >= 0 {
			return &object.Members[i].Value
		}
	}
	return nil
}

// textOf is empty unless value is a string.
func textOf(value *hujson.Value) string {
	if value == nil || value.Value.Kind() != '"' {
		return ""
	}
	return value.Value.(hujson.Literal).String()
}

// literal leaves the shell's & and > readable.
func literal(text string) hujson.Literal {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // strings always encode
	return bytes.TrimSpace(out.Bytes())
}

// set gives an object, which lies depth levels down, a member's value.
func (d *document) set(parent *hujson.Value, depth int, name string, value hujson.ValueTrimmed) *hujson.Value {
	if old := member(parent, name); old != nil {
		old.Value = value
		return old
	}
	object := parent.Value.(*hujson.Object)
	added := hujson.ObjectMember{Name: hujson.Value{Value: literal(name)}, Value: hujson.Value{BeforeExtra: []byte(" "), Value: value}}
	added.Name.BeforeExtra = d.makeRoom(&object.AfterExtra, depth)
	if n := len(object.Members); n > 0 && object.Members[n-1].Value.AfterExtra != nil {
		added.Value.AfterExtra = hujson.Extra{} // the trailing comma
	}
	object.Members = append(object.Members, added)
	return &object.Members[len(object.Members)-1].Value
}

// addObject appends an empty object to a list that lies depth levels down.
func (d *document) addObject(list *hujson.Array, depth int) *hujson.Value {
	added := hujson.Value{BeforeExtra: d.makeRoom(&list.AfterExtra, depth), Value: &hujson.Object{}}
	if n := len(list.Elements); n > 0 && list.Elements[n-1].AfterExtra != nil {
		added.AfterExtra = hujson.Extra{}
	}
	list.Elements = append(list.Elements, added)
	return &list.Elements[len(list.Elements)-1]
}

// makeRoom returns what precedes a new last item. The comments before the
// closing bracket are in it, so that they stay beside what they describe.
func (d *document) makeRoom(closing *hujson.Extra, depth int) hujson.Extra {
	comments := strings.TrimRight(string(*closing), blank)
	line := d.newline + strings.Repeat(d.indent, depth)
	if *closing = (*closing)[len(comments):]; !bytes.Contains(*closing, []byte("\n")) {
		*closing = hujson.Extra(line)
	}
	return hujson.Extra(comments + line + d.indent)
}

// handOver keeps the comments that preceded a removed item, ahead of what followed it.
func handOver(removed hujson.Extra, next *hujson.Extra) {
	if comments := bytes.TrimRight(removed, blank); len(comments) > 0 {
		if !bytes.HasPrefix(bytes.TrimLeft(*next, "\r"), []byte("\n")) {
			comments = removed
		}
		*next = slices.Concat(comments, *next)
	}
}

// makeLast gives an item the trailing comma, or the lack of one, of the last item.
// hujson writes that comma if AfterExtra is set, so what stood there is returned.
func makeLast(item *hujson.Value, last hujson.Value) (displaced hujson.Extra) {
	displaced, item.AfterExtra = item.AfterExtra, last.AfterExtra
	return displaced
}

func removeElement(list *hujson.Array, i int) {
	removed, next := list.Elements[i], &list.AfterExtra
	if list.Elements = slices.Delete(list.Elements, i, i+1); i < len(list.Elements) {
		next = &list.Elements[i].BeforeExtra
	} else if i > 0 {
		removed.BeforeExtra = slices.Concat(makeLast(&list.Elements[i-1], removed), removed.BeforeExtra)
	}
	handOver(removed.BeforeExtra, next)
}

func removeMember(parent *hujson.Value, name string) {
	object := parent.Value.(*hujson.Object)
	i := memberIndex(object, name)
	removed, next := object.Members[i], &object.AfterExtra
	if object.Members = slices.Delete(object.Members, i, i+1); i < len(object.Members) {
		next = &object.Members[i].Name.BeforeExtra
	} else if i > 0 {
		removed.Name.BeforeExtra = slices.Concat(makeLast(&object.Members[i-1].Value, removed.Value), removed.Name.BeforeExtra)
	}
	handOver(removed.Name.BeforeExtra, next)
}

// isBare reports whether a list or an object holds nothing, not even a comment.
func isBare(value *hujson.Value) bool {
	packed := hujson.Value{Value: value.Value}.Pack()
	return len(bytes.Trim(packed, "[]{}"+blank)) == 0 && bytes.Count(packed, []byte("{"))+bytes.Count(packed, []byte("[")) == 1
}
