package parsers

import "strings"

// lookBehind is how many lines a lane remembers, the current one included.
const lookBehind = 8

// lane is the output of one command. A runner that interleaves several commands
// gives each a prefix, and each prefix has its own lane and so its own readers.
type lane struct {
	channel *channel
	scope   scope
	// readers is indexed like the registry.
	readers []*readers
	// attached are the tools that asked for the next line.
	attached toolSet
	// holder is the reader that holds the current line.
	holder lineReader
	json   cutter
	recent [lookBehind]string
	count  uint
}

// readers are one tool's readers in one lane.
type readers struct {
	sink    sink
	lines   lineReader
	objects objectReader
}

func (l *lane) read(line string) {
	c := l.channel
	l.count++
	l.recent[l.count%lookBehind] = line
	l.holder = nil
	body := unindent(line)
	if c.options.Parser == rawParser {
		c.summary.note(body, c.catalog.scan(line, body))
		return
	}
	if l.json.resume() && l.readJSON(body) {
		return
	}
	// The strings of a JSON document quote other formats, and must wake no one.
	document := l.documentIn(body)
	var woken toolSet
	if document == "" {
		woken = c.catalog.scan(line, body)
	}
	waiting := l.attached
	claimed := l.offer((woken|waiting)&c.named, line) || l.offer(waiting&^c.named, line)
	if document != "" && !claimed {
		if l.readJSON(document) {
			return
		}
		woken = c.catalog.scan(line, body)
		claimed = l.offer(woken&c.named&^waiting, line)
	}
	// A report's tags and a linter's advice are full of words of trouble.
	if l.holder != nil && woken&tellingLine != 0 && !containsAny(verdictOf(body), "rror: ", "atal", "panic:") {
		woken &^= tellingLine
	}
	c.summary.note(body, woken)
	if woken&runnerLine != 0 || c.runner.pnpm {
		l.followRunner(body)
	}
	if !claimed && !l.offer(woken&everyTool&^waiting&^c.named, line) {
		l.readGeneric(body, woken)
	}
}

// more takes a further piece of a line that is longer than maxLine.
func (l *lane) more(piece string) {
	if l.json.open() {
		l.json.feed(piece, l)
	} else if r, ok := l.holder.(longLineReader); ok {
		r.more(piece)
	}
}

// offer shows line to the tools in turn, and reports whether one claimed it.
func (l *lane) offer(tools toolSet, line string) bool {
	for ; tools != 0; tools &= tools - 1 {
		i := tools.first()
		r := l.readersOf(i)
		if r.lines == nil {
			r.lines = l.channel.catalog.tools[i].lines(&r.sink)
		}
		answer := r.lines.line(line)
		l.attached &^= 1 << i
		if answer&watch != 0 {
			l.attached |= 1 << i
		}
		if answer == hold {
			l.holder = r.lines
		}
		if answer&take != 0 {
			return true
		}
	}
	return false
}

func (l *lane) readersOf(i int) *readers {
	c := l.channel
	if l.readers == nil {
		l.readers = make([]*readers, len(c.catalog.tools))
	}
	if l.readers[i] == nil {
		l.readers[i] = &readers{sink: sink{lane: l, tool: i, rank: c.catalog.tools[i].rank}}
		if c.named == 1<<i {
			l.readers[i].sink.rank = named
		}
	}
	return l.readers[i]
}

// documentIn returns the part of a line where JSON may begin. That is its start,
// or anywhere if the gate names a parser of JSON.
func (l *lane) documentIn(body string) string {
	c := l.channel
	if c.named != 0 && c.catalog.tools[c.named.first()].objects != nil {
		if i := strings.Index(body, `{"`); i >= 0 {
			return body[len(strings.TrimRight(body[:i], "[ ")):]
		}
		if strings.HasSuffix(body, "[") || strings.HasSuffix(body, "{") {
			return body[len(strings.TrimRight(body, "[{ ")):]
		}
	}
	// Every report is made of objects, whereas "[1/3]" and "[warn]" begin text.
	if inner := unindent(strings.TrimPrefix(body, "[")); inner == "" || inner[0] == '{' {
		return body
	}
	return ""
}

// readJSON reports whether all of text was JSON.
func (l *lane) readJSON(text string) bool {
	c := l.channel
	l.json.claimed = false
	if !l.json.feed(text, l) {
		return false
	}
	var woken toolSet
	if !l.json.claimed && !l.json.open() {
		woken = c.catalog.scan(text, text) // A structured log may hold the telling line.
	}
	c.summary.note(text, woken)
	return true
}

func (l *lane) flush() {
	for _, r := range l.readers {
		if r == nil {
			continue
		}
		if f, ok := r.lines.(flusher); ok {
			f.flush()
		}
		if f, ok := r.objects.(flusher); ok {
			f.flush()
		}
	}
}

// before returns the nth line before the current one, for n below lookBehind.
func (l *lane) before(n int) string { return l.recent[(l.count-uint(n))%lookBehind] }
