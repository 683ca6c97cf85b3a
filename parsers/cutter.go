package parsers

// What a cutter keeps of a document.
const (
	maxJSONDepth  = 48
	maxJSONString = 32 << 10
	maxJSONKey    = 128
	// maxJSONValue bounds an array or object: a member that would pass it is left out.
	maxJSONValue = 256 << 10
)

// expectation is what may come next in a document.
type expectation uint8

const (
	expectValue expectation = iota
	expectKey
	expectColon
	expectComma
	inScalar
	inString
	inEscape
)

// container is an array or object that has not been closed.
type container struct {
	// start and member are where it and its latest member begin in cutter.kept.
	start, member int
	// pathEnd is the length of its path.
	pathEnd int
	object  bool
}

// cutter cuts objects out of JSON as it streams past, and leaves their decoding
// to gjson. Library decoders do not fit: they pull their input, buffer a whole
// string however long, and cannot hand a line back when it proves to be text.
type cutter struct {
	// kept is the document so far, less white space and what was cut out.
	kept  []byte
	path  []byte
	stack []container
	state expectation
	// stringStart is where the latest string begins in kept, and isKey its role.
	stringStart int
	isKey       bool
	// claimed is set whenever a reader takes an object.
	claimed bool
}

func (c *cutter) open() bool { return len(c.stack) > 0 }

// resume marks a line break, and reports whether a document goes on after it.
func (c *cutter) resume() bool {
	switch c.state {
	case inString, inEscape:
		c.reset()
	case inScalar:
		c.endValue()
	default:
	}
	return c.open()
}

func (c *cutter) reset() {
	c.kept, c.path, c.stack, c.state = c.kept[:0], c.path[:0], c.stack[:0], expectValue
}

// feed reads text, and reports false, giving up the document, if it is not JSON.
func (c *cutter) feed(text string, to *lane) bool {
	for i := 0; i < len(text); {
		b := text[i]
		switch {
		case c.state == inString || c.state == inEscape:
			i += c.readString(text[i:])
			continue
		case c.state == inScalar && isScalarByte(b):
			if len(c.kept)-c.stringStart < maxJSONKey {
				c.kept = append(c.kept, b)
			}
		case c.state == inScalar:
			c.endValue()
			continue
		case b == ' ' || b == '\t' || b == '\r':
		case !c.readToken(b, to):
			c.reset()
			return false
		}
		i++
	}
	return true
}

// readToken takes the first byte of a token, and reports whether it may stand here.
func (c *cutter) readToken(b byte, to *lane) bool {
	if !c.open() {
		return (b == '{' || b == '[') && c.push(b)
	}
	top := &c.stack[len(c.stack)-1]
	switch {
	case b == '}' && top.object && (c.state == expectKey || c.state == expectComma),
		b == ']' && !top.object:
		c.pop(b, to)
	case c.state == expectComma:
		c.state = top.firstExpectation()
		return b == ','
	case c.state == expectColon:
		c.kept, c.state = append(c.kept, ':'), expectValue
		return b == ':'
	case c.state == expectKey && b != '"':
		return false
	default:
		return c.begin(b, top)
	}
	return true
}

func (c *container) firstExpectation() expectation {
	if c.object {
		return expectKey
	}
	return expectValue
}

// begin starts a key or a value.
func (c *cutter) begin(b byte, top *container) bool {
	c.isKey = c.state == expectKey
	if c.isKey || !top.object {
		top.member = len(c.kept)
		if top.member > top.start+1 {
			c.kept = append(c.kept, ',')
		}
	}
	if b == '{' || b == '[' {
		c.extendPath(top)
		return c.push(b)
	}
	c.stringStart, c.kept, c.state = len(c.kept), append(c.kept, b), inScalar
	if b == '"' {
		c.state = inString
	}
	return b == '"' || isScalarByte(b)
}

func (c *cutter) extendPath(top *container) {
	c.path = c.path[:top.pathEnd]
	if !top.object {
		c.path = append(c.path, "[]"...)
		return
	}
	if len(c.path) > 0 {
		c.path = append(c.path, '.')
	}
	key := c.kept[c.stringStart+1 : len(c.kept)-len(`":`)]
	c.path = append(c.path, key[:min(len(key), maxJSONKey)]...)
}

func (c *cutter) push(b byte) bool {
	opened := container{start: len(c.kept), pathEnd: len(c.path), object: b == '{'}
	c.stack, c.kept, c.state = append(c.stack, opened), append(c.kept, b), opened.firstExpectation()
	return len(c.stack) <= maxJSONDepth
}

func (c *cutter) pop(b byte, to *lane) {
	closed := c.stack[len(c.stack)-1]
	c.stack, c.kept = c.stack[:len(c.stack)-1], append(c.kept, b)
	taken := closed.object && to.offerObject(c.path[:closed.pathEnd], c.kept[closed.start:], c.enclosing())
	c.claimed = c.claimed || taken
	if !c.open() {
		c.reset()
		return
	}
	if taken {
		c.kept = c.kept[:c.stack[len(c.stack)-1].member]
	}
	c.endValue()
}

// enclosing returns the beginning of the innermost open object: enough for a
// path, and little enough to search once for each of its children.
func (c *cutter) enclosing() []byte {
	const limit = 4 << 10
	for i := len(c.stack) - 1; i >= 0; i-- {
		if outer := c.stack[i]; outer.object {
			return c.kept[outer.start:min(outer.member, outer.start+limit)]
		}
	}
	return nil
}

func (c *cutter) endValue() {
	if top := &c.stack[len(c.stack)-1]; len(c.kept)-top.start > maxJSONValue {
		c.kept = c.kept[:top.member]
	}
	c.state = expectComma
}

// readString takes the inside of a string and returns how much of text it used.
func (c *cutter) readString(text string) int {
	end, escaped := 0, c.state == inEscape
	for ; end < len(text); end++ {
		if b := text[end]; escaped {
			escaped = false
		} else if b == '\\' {
			escaped = true
		} else if b == '"' {
			break
		}
	}
	room := maxJSONString - (len(c.kept) - c.stringStart)
	c.kept = append(c.kept, text[:min(end, room)]...)
	if end == len(text) {
		if c.state = inString; escaped {
			c.state = inEscape
		}
		return end
	}
	if end >= room {
		// Half an escape would swallow the closing quote.
		for c.kept[len(c.kept)-1] == '\\' {
			c.kept = c.kept[:len(c.kept)-1]
		}
	}
	c.kept, c.state = append(c.kept, '"'), expectColon
	if !c.isKey {
		c.endValue()
	}
	return end + 1
}

func isScalarByte(b byte) bool {
	switch b {
	case '+', '-', '.', 'E', 'a', 'e', 'f', 'l', 'n', 'r', 's', 't', 'u':
		return true
	}
	return isDigit(b)
}
