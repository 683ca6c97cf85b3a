package report

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/parsers"
)

const (
	contextLines = 3
	// longestSourceLine is as much of a line as is kept: minified code has no end of them.
	longestSourceLine = 4 << 10
)

// Excerpt is the source around a finding.
type Excerpt struct {
	File string `json:"file"`
	// Line is the finding's, and FirstLine the number of Lines[0].
	Line      int      `json:"line"`
	FirstLine int      `json:"firstLine"`
	Lines     []string `json:"lines"`
}

// quote returns nil unless the finding names a line of a file in the project.
func quote(root string, f parsers.Finding) *Excerpt {
	path := filepath.Join(root, f.File)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(f.File) || f.Line < 1 {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	e := &Excerpt{File: f.File, Line: f.Line, FirstLine: max(1, f.Line-contextLines)}
	reader := bufio.NewReaderSize(file, longestSourceLine)
	for number := 1; number <= f.Line+contextLines; number++ {
		line, cut, err := reader.ReadLine()
		if err != nil {
			break
		}
		if number >= e.FirstLine {
			text := plain.Text(strings.TrimPrefix(string(line), "\ufeff"))
			e.Lines = append(e.Lines, plain.Truncate(strings.ReplaceAll(text, "\n", " "), shownLineChars))
		}
		for cut {
			_, cut, _ = reader.ReadLine()
		}
	}
	if len(e.Lines) == 0 {
		return nil
	}
	return e
}

func (e *Excerpt) text() string {
	if e == nil {
		return ""
	}
	var text strings.Builder
	width := len(strconv.Itoa(e.FirstLine + len(e.Lines) - 1))
	for i, line := range e.Lines {
		marker := " "
		if e.FirstLine+i == e.Line {
			marker = ">"
		}
		text.WriteString(strings.TrimRight(fmt.Sprintf("%s %*d | %s", marker, width, e.FirstLine+i, line), " ") + "\n")
	}
	return text.String()
}
