package parsers

import (
	"slices"

	"github.com/tidwall/gjson"
)

// tool describes one output format: what wakes its reader, and how to make one.
type tool struct {
	// name is what a gate writes in "parser"; empty if it is only ever recognised.
	name string
	// aliases are further names, for tools that share a format.
	aliases []string
	// rank is how far its findings are trusted when the gate does not name it.
	rank rank
	// starts wakes the reader for a line that begins so, indentation aside.
	starts []string
	// ends wakes it for a line that ends so.
	ends []string
	// contains wakes it for a line that holds one of these, each at least gramSize bytes.
	contains []string
	// lines makes the reader of text. It is called at the first trigger of each lane.
	lines func(*sink) lineReader
	// shapes selects the JSON objects that the reader made by objects gets.
	shapes  []shape
	objects func(*sink) objectReader
}

// rank orders the sources of findings. A lower one is heard only when the tool
// failed and no higher one found an error.
type rank int

const (
	recognised rank = iota // a format that is unmistakably the tool's
	guessed                // a format that a test could print by chance
	generic                // a file and a line from an unknown tool
	named                  // the gate's own parser, which outranks the rest
	rankCount
)

// claim is a reader's answer to a line.
type claim uint8

const (
	// pass leaves the line to other readers and waits for the next trigger.
	pass claim = 0
	// take hides the line from other readers and waits for the next trigger.
	take claim = 1
	// watch leaves the line to other readers and asks for the next one.
	watch claim = 2
	// hold hides the line from other readers and asks for the next one.
	hold = take | watch
)

// lineReader reads text. Its lines have no colour, line end or runner's prefix.
// A line keeps a whole chunk of output alive, so a reader stores only a few, and
// gathers text in an excerpt.
type lineReader interface {
	line(text string) claim
}

// longLineReader is a lineReader that wants what follows the first maxLine
// bytes of a line that it holds, as the reader of a one-line XML document does.
type longLineReader interface {
	more(piece string)
}

// objectReader reads JSON. It reports whether the object was its own, which
// hides it from other readers and takes it out of the object around it.
type objectReader interface {
	object(o object) bool
}

// flusher is a reader of either kind with something to report when output ends.
type flusher interface {
	flush()
}

// shape selects JSON objects.
type shape struct {
	// path leads from the top of the document: "" is the top itself, "[]" an
	// element of a top-level array, "runs[].results[]" one further down. A
	// leading "*" stands for any beginning, and needs something after it.
	path string
	// key must occur in the object, at any depth.
	key string
}

// object is a JSON object cut from the output.
type object struct {
	gjson.Result
	// path is that of the shape that selected it.
	path string
	// enclosing is the beginning of the nearest object around it.
	enclosing []byte
}

// text returns the string at a gjson path, or "" if something else is there.
func (o object) text(path string) string { return o.Get(path).Str }

// number returns the number at a gjson path, or 0 if something else is there.
func (o object) number(path string) int { return int(o.Get(path).Num) }

// pick sets each value to the member with the key at the same index. It makes one
// pass where a Get for each would make many.
func (o object) pick(keys []string, values ...*gjson.Result) {
	o.ForEach(func(key, value gjson.Result) bool {
		if i := slices.Index(keys, key.Str); i >= 0 {
			*values[i] = value
		}
		return true
	})
}

// outerText returns a string that precedes o in the object around it.
func (o object) outerText(key string) string { return gjson.GetBytes(o.enclosing, key).Str }
