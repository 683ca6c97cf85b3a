// Package plain turns what a tool printed into text that is safe to show.
package plain

const (
	bell   = 0x07
	escape = 0x1b
	del    = 0x7f
	// c1Lead is the first byte of U+0080 to U+009F, the controls that some
	// terminals take for ESC and a letter.
	c1Lead = 0xc2
)

// AppendStripped appends src to dst without its escape sequences and control
// characters. Newlines and tabs stay. CRLF becomes a newline, as does a
// carriage return that redraws a line; one that ends src is dropped.
//
// No sequence reaches past a newline, so a damaged one hides at most the rest
// of its line. dst may be src[:0].
func AppendStripped(dst, src []byte) []byte {
	start := len(dst)
	redrawn := false
	for len(src) > 0 {
		n := plainPrefix(src)
		if n > 0 {
			if redrawn && src[0] != '\n' && len(dst) > start && dst[len(dst)-1] != '\n' {
				dst = append(dst, '\n')
			}
			redrawn = false
			dst = append(dst, src[:n]...)
			src = src[n:]
			continue
		}
		redrawn = redrawn || src[0] == '\r'
		src = src[controlLen(src):]
	}
	return dst
}

// plainPrefix returns the number of bytes before the first control character.
func plainPrefix[T string | []byte](s T) int {
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c-' ' < del-' ' {
			continue
		}
		if c <= del && c != '\n' && c != '\t' || c == c1Lead && i+1 < len(s) && s[i+1]&0xe0 == 0x80 {
			return i
		}
	}
	return len(s)
}

// controlLen returns the length of the ECMA-48 control function that starts s.
func controlLen(s []byte) int {
	if s[0] == c1Lead {
		return 2
	}
	if s[0] != escape || len(s) == 1 {
		return 1
	}
	switch s[1] {
	case '[':
		return sequenceLen(s, 2, '?')
	case ']', 'P', 'X', '^', '_':
		return stringLen(s)
	}
	return sequenceLen(s, 1, '/')
}

// sequenceLen skips, from i, the bytes from space to last and then one final byte.
func sequenceLen(s []byte, i int, last byte) int {
	for i < len(s) && s[i] >= ' ' && s[i] <= last {
		i++
	}
	if i < len(s) && s[i] > last && s[i] < del {
		i++
	}
	return i
}

// stringLen skips a control string, such as a title or a hyperlink's address.
// The usual terminator, ESC \, is left to be read as a sequence of its own.
func stringLen(s []byte) int {
	for i := 2; i < len(s); i++ {
		switch s[i] {
		case bell, escape, '\n':
			return i
		}
	}
	return len(s)
}
