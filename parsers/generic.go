package parsers

import "strings"

const (
	// genericTool tells the findings of the last resort from those of the registry.
	genericTool = -1
	// maxGenericMisses bounds the look-ups of files that prove not to exist.
	maxGenericMisses = 10_000
)

// readGeneric is the last resort for a line that no reader claimed: a file of
// the project and a line number, with something said about them.
func (l *lane) readGeneric(line string, woken toolSet) {
	at, message, found := findPlace(line)
	// The recipe that make names is only where the failed command stands.
	if !found || strings.HasPrefix(line, "make") && isEpilogue(line) {
		return
	}
	f := candidate{Finding: at.finding(message), tool: genericTool, scope: l.scope, needsFile: true}
	if word, _, ok := strings.Cut(message[:min(len(message), 16)], ":"); ok {
		f.Severity = severityOf(word)
	}
	if message != "" && l.addIfExists(&f) {
		return
	}
	// Within a sentence, a place counts only if the sentence speaks of trouble.
	if word := strings.TrimLeft(lastWord(at.file), `("'[<`); woken&tellingLine != 0 && word != at.file {
		f.File, f.Message = word, line
		l.addIfExists(&f)
	}
}

// addIfExists adds f if its file exists. If not, a few are set aside, since a
// runner may yet name the directory that they are in.
func (l *lane) addIfExists(f *candidate) bool {
	c := l.channel
	// Tools list their findings file by file.
	exists := f.File == c.lastPlaced.file && f.scope == c.lastPlaced.scope
	if !exists && c.genericMisses < maxGenericMisses {
		_, exists = c.paths.resolve(f.File, f.scope)
	}
	if exists {
		c.lastPlaced.file, c.lastPlaced.scope = f.File, f.scope
		c.found.add(generic, f)
		return true
	}
	c.genericMisses++
	if p := &c.unplaced; f.Severity != Warning && p.total < MaxFindings {
		f.Severity = Error
		p.kept, p.total = append(p.kept, f.detached()), p.total+1
	}
	return false
}

// findPlace reads "file:line: message", "file(line,column): message" and a
// shell's "file: line N: message".
func findPlace(line string) (at place, message string, found bool) {
	for from := 0; ; {
		colon := strings.IndexByte(line[from:], ':')
		if colon < 0 || from+colon > maxPath {
			return place{}, "", false
		}
		colon += from
		before, after := line[:colon], line[colon+1:]
		if strings.HasSuffix(before, ")") && strings.Contains(line[from:colon], "(") {
			if at, found = parseParenPlace(before); found && looksLikeFile(at.file) {
				return at, unindent(after), true
			}
		} else if numbered, ok := strings.CutPrefix(after, " line "); ok {
			if n, rest, ok := cutNumber(numbered); ok && before != "" {
				return place{file: before, line: n}, strings.TrimLeft(rest, ":, "), true
			}
		} else if after != "" && isDigit(after[0]) && looksLikeFile(before) {
			return placeAt(line, colon)
		}
		from = colon + 1
	}
}

// looksLikeFile tells the end of a file's name from a time or an address.
func looksLikeFile(s string) bool {
	const maxExtension = 12
	for i := len(s) - 1; i > 0 && i >= len(s)-maxExtension; i-- {
		if s[i] == '.' {
			return i+1 < len(s) && isLetter(s[i+1])
		}
		if !isLetter(s[i]) && !isDigit(s[i]) {
			break
		}
	}
	return strings.HasSuffix(s, "file") // Makefile, Dockerfile
}

// genericState is what the last resort knows of one stream.
type genericState struct {
	unplaced      pile
	genericMisses int
	lastPlaced    struct {
		file  string
		scope scope
	}
}
