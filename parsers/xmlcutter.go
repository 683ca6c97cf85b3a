package parsers

import (
	"bytes"
	"html"
	"strings"
)

// What an xmlCutter keeps of a tag.
const (
	maxXMLValue = 8 << 10
	maxXMLTag   = 64 << 10
)

// xmlHandler takes the parts of a document. A tag comes without its angle brackets.
type xmlHandler interface {
	tag(raw []byte)
	text(piece string, escaped bool)
}

// xmlCutter cuts XML into tags and text as it streams past. encoding/xml does
// not fit: it pulls its input, and buffers a whole text however long.
type xmlCutter struct {
	inTag bool
	kept  []byte
	// quote opened the attribute's value that began at valueStart in kept.
	quote      byte
	valueStart int
	// closer is the byte that, twice and before ">", ends a CDATA section or a
	// comment. closers counts those that ended the last piece.
	closer  byte
	closers int
}

func (c *xmlCutter) feed(text string, to xmlHandler) {
	for text != "" {
		switch {
		case c.closer != 0:
			text = c.readSection(text, to)
		case c.quote != 0:
			value, rest, closed := strings.Cut(text, string(c.quote))
			c.keep(value[:min(len(value), max(0, maxXMLValue-len(c.kept)+c.valueStart))])
			if text = rest; closed {
				c.keep(string(c.quote))
				c.quote = 0
			}
		case c.inTag:
			text = c.readTag(text, to)
		default:
			var piece string
			piece, text, c.inTag = strings.Cut(text, "<")
			to.text(piece, true)
			c.kept = c.kept[:0]
		}
	}
}

func (c *xmlCutter) keep(s string) {
	if len(c.kept) < maxXMLTag {
		c.kept = append(c.kept, s...)
	}
}

func (c *xmlCutter) readTag(text string, to xmlHandler) (rest string) {
	for i := range len(text) {
		b := text[i]
		if b == '>' {
			c.inTag = false
			to.tag(c.kept)
			return text[i+1:]
		}
		if len(c.kept) < maxXMLTag {
			c.kept = append(c.kept, b)
		}
		switch {
		case b == '"' || b == '\'':
			c.quote, c.valueStart = b, len(c.kept)
		case b == '[' && string(c.kept) == "![CDATA[":
			c.inTag, c.closer = false, ']'
		case b == '-' && string(c.kept) == "!--":
			c.inTag, c.closer = false, '-'
		default:
			continue
		}
		return text[i+1:]
	}
	return ""
}

func (c *xmlCutter) readSection(text string, to xmlHandler) (rest string) {
	switch {
	case text[0] == c.closer && c.closers < 2:
		c.closers++
		return text[1:]
	case text[0] == '>' && c.closers == 2:
		c.closer, c.closers = 0, 0
		return text[1:]
	}
	piece := "]"
	if c.closers > 0 {
		if rest = text; text[0] != c.closer {
			piece = "]]"[:c.closers]
			c.closers = 0
		} else {
			c.closers--
		}
	} else if end := strings.IndexByte(text, c.closer); end >= 0 {
		piece, rest = text[:end], text[end:]
	} else {
		piece = text
	}
	if c.closer == ']' {
		to.text(piece, false)
	}
	return rest
}

// xmlName returns the name of a tag, after a slash if it is an end tag.
func xmlName(tag []byte) []byte {
	for i, b := range tag {
		if b <= ' ' || b == '/' && i > 0 {
			return tag[:i]
		}
	}
	return tag
}

// xmlAttribute returns an attribute's value, or "".
func xmlAttribute(tag []byte, name string) string {
	for rest := tag[len(xmlName(tag)):]; ; {
		key, value, _ := bytes.Cut(rest, []byte("="))
		if value = bytes.TrimSpace(value); len(value) == 0 {
			return ""
		}
		value, rest, _ = bytes.Cut(value[1:], value[:1])
		if string(bytes.TrimSpace(key)) == name {
			return html.UnescapeString(string(value))
		}
	}
}
