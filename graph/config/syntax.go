package config

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// maxDepth protects hujson, which recurses without a limit. A valid config is 4 deep.
const maxDepth = 10_000

// parse turns the file into a syntax tree whose offsets index d.text.
func (d *decoder) parse(data []byte) (root hujson.Value, ok bool) {
	if len(data) > maxFileSize {
		d.failAt(0, "the config is larger than the limit of %d MB", maxFileSize>>20)
		return root, false
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if !bytes.HasSuffix(data, []byte("\n")) {
		// hujson refuses a line comment that ends the file.
		data = append(data[:len(data):len(data)], '\n')
	}
	d.text = string(data)

	switch {
	case strings.Contains(d.text[:min(len(d.text), 4)], "\x00"):
		d.failAt(0, "the config is UTF-16 or not text; save it as UTF-8")
	case !utf8.ValidString(d.text):
		d.failAt(firstInvalidByte(d.text), "the config is not valid UTF-8; save it as UTF-8")
	case strings.TrimSpace(d.text) == "":
		d.failAt(0, "the config is empty; it must be a JSON object")
	case nestsTooDeeply(d.text):
		d.failAt(0, "the config nests deeper than the limit of %d levels", maxDepth)
	default:
		root, err := hujson.Parse(data)
		if err != nil {
			d.failSyntax(err)
		}
		return root, err == nil
	}
	return root, false
}

// failSyntax recovers the position, which hujson gives only in its message.
func (d *decoder) failSyntax(err error) {
	var line, column int
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column); scanErr != nil {
		d.failAt(0, "invalid JSON: %w", err)
		return
	}
	offset := 0
	for range line - 1 {
		offset += strings.IndexByte(d.text[offset:], '\n') + 1
	}
	d.failAt(min(offset+column-1, len(d.text)-1), "invalid JSON: %w", errors.Unwrap(err))
}

func firstInvalidByte(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			return i
		}
	}
	return 0
}

func nestsTooDeeply(text string) bool {
	if strings.Count(text, "[")+strings.Count(text, "{") <= maxDepth {
		return false
	}
	depth := 0
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '/':
			i += commentLen(text[i:]) - 1
		}
	}
	return depth > maxDepth
}

// commentLen measures the comment that starts text. An endless one takes it all.
func commentLen(text string) int {
	end := "\n"
	if strings.HasPrefix(text, "/*") {
		end = "*/"
	}
	_, rest, _ := strings.Cut(text[min(2, len(text)):], end)
	return len(text) - len(rest)
}
