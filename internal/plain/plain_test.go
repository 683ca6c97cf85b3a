package plain

import (
	"bytes"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestText(t *testing.T) {
	for _, c := range []struct{ name, in, want string }{
		{"plain", "a\tb\né ✓ £\n", "a\tb\né ✓ £\n"},
		{"colour", "\x1b[1;31merror\x1b[0m: x", "error: x"},
		{"private mode", "\x1b[?25la\x1b[2K", "a"},
		{"charset", "\x1b(Ba\x1b7b", "ab"},
		{"title", "\x1b]0;title\aa", "a"},
		{"hyperlink", "\x1b]8;;file:///a\x1b\\a.go\x1b]8;;\x1b\\:1", "a.go:1"},
		{"endless string", "\x1b]0;title\nerror", "\nerror"},
		{"endless sequence", "\x1b[31\nerror\x1b", "\nerror"},
		{"controls", "a\x00\b\x7f\u009bb", "ab"},
		{"CRLF", "a\r\nb\r\x1b[K\nc\r", "a\nb\nc"},
		{"redraw", "\r10%\r\r100%\n\rdone", "10%\n100%\ndone"},
		{"invalid UTF-8", "a\xffb\xc2\x00\x9b", "a\uFFFDb\uFFFD\uFFFD"},
	} {
		if got := Text(c.in); got != c.want {
			t.Errorf("%s: Text(%q) = %q, want %q", c.name, c.in, got, c.want)
		}
	}
}

func TestLine(t *testing.T) {
	for in, want := range map[string]string{
		"": "", " ": "", "a b": "a b", "a  b ": "a b", "\x1b[31m a\r\n\tb\u2028c": "a b c",
	} {
		if got := Line(in); got != want {
			t.Errorf("Line(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestTruncate(t *testing.T) {
	for maxChars, want := range []string{"", "…", "é…", "éàü", "éàü"} {
		if got := Truncate("éàü", maxChars); got != want {
			t.Errorf("Truncate to %d = %q, want %q", maxChars, got, want)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("\x1b[31ma\r\x1b]8;;x\x1b\\b\xc2\x9b\xff")
	f.Fuzz(func(t *testing.T, in string) {
		got := Text(in)
		isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
		if !utf8.ValidString(got) || strings.ContainsFunc(got, isControl) {
			t.Errorf("Text(%q) = %q, which is not plain", in, got)
		}
		b := []byte(in)
		if want, inPlace := AppendStripped(nil, b), AppendStripped(b[:0], b); !bytes.Equal(inPlace, want) {
			t.Errorf("stripping %q in place gives %q, want %q", in, inPlace, want)
		}
	})
}

func BenchmarkAppendStripped(b *testing.B) {
	for name, line := range map[string]string{
		"plain":    "src/service.ts(42,5): error TS2322: a string is not a number\n",
		"coloured": "\x1b[36msrc/service.ts\x1b[0m(42,5): \x1b[31merror\x1b[0m TS2322: a string is not a number\n",
	} {
		b.Run(name, func(b *testing.B) {
			src := []byte(strings.Repeat(line, 1000))
			dst := make([]byte, 0, len(src))
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				AppendStripped(dst, src)
			}
		})
	}
}
