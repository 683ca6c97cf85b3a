package parsers

import (
	"bytes"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

// maxLine is how much of a line a lineReader gets. JSON has no such limit.
const maxLine = 32 << 10

// channel reads one of a tool's two streams: it cuts the bytes into plain lines
// and hands each to its lane.
type channel struct {
	options Options
	catalog *catalog
	named   toolSet

	// unfinished is the start of a line whose end has not arrived.
	unfinished []byte
	// overlong is the lane whose line has passed maxLine and not yet ended.
	overlong *lane

	// main takes the lines without a runner's prefix. It is nil until the first line.
	main   *lane
	runner runnerState

	found   collection
	paths   resolver
	summary summary
	genericState
}

// Write implements io.Writer.
func (c *channel) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n := min(len(rest), maxLine)
		c.split(rest[:n])
		rest = rest[n:]
	}
	return len(p), nil
}

func (c *channel) split(chunk []byte) {
	if c.overlong != nil {
		piece, rest, ended := bytes.Cut(chunk, []byte{'\n'})
		c.overlong.more(string(piece))
		if !ended {
			return
		}
		c.overlong, chunk = nil, rest
	}
	end := bytes.LastIndexByte(chunk, '\n') + 1
	if end > 0 {
		c.unfinished = append(c.unfinished, chunk[:end]...)
		c.readLines(c.unfinished)
		c.unfinished = c.unfinished[:0]
	}
	c.unfinished = append(c.unfinished, chunk[end:]...)
	if len(c.unfinished) <= maxLine {
		return
	}
	// A progress bar can redraw itself for hours without a newline.
	if end := bytes.LastIndexByte(c.unfinished, '\r') + 1; end > 0 {
		c.readLines(c.unfinished[:end])
		c.unfinished = append(c.unfinished[:0], c.unfinished[end:]...)
		return
	}
	c.overlong = c.readLines(c.unfinished)
	c.unfinished = c.unfinished[:0]
}

// readLines overwrites raw, and returns the lane of its last line.
func (c *channel) readLines(raw []byte) (last *lane) {
	if c.main == nil {
		c.open()
		raw = bytes.TrimPrefix(raw, []byte("\uFEFF"))
	}
	// One string for the chunk lets lines be substrings, at no further cost.
	text := string(plain.AppendStripped(raw[:0], raw))
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		last, line = c.route(line)
		last.read(line[:min(len(line), maxLine)])
		if len(line) > maxLine {
			last.more(line[maxLine:])
		}
	}
	return last
}

func (c *channel) open() {
	c.catalog = loadCatalog()
	c.named = c.catalog.lookup(c.options.Parser)
	c.paths = resolver{root: c.options.Root, dir: c.options.Dir}
	c.main = &lane{channel: c}
}

func (c *channel) close() {
	if len(c.unfinished) > 0 {
		c.readLines(c.unfinished)
		c.unfinished = nil
	}
	if c.main == nil {
		return
	}
	c.main.flush()
	for _, l := range c.runner.lanes {
		l.flush()
	}
}
