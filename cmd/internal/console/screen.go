package console

import (
	"bytes"
	"os"

	"golang.org/x/term"
)

const (
	eraseRest = "\x1b[K"
	// margin leaves room for the "^C" that the terminal echoes, and keeps off
	// the last column: a status that wrapped could not be erased.
	margin        = 3
	fallbackWidth = 80
)

// screen is stdout, with a status line below the text on a terminal. It never
// hides the cursor or sets a mode, so even a kill leaves nothing to undo.
type screen struct {
	text   bytes.Buffer // whole lines, not yet written
	status string       // what the last line shows now
}

// show writes the text and a status line, or none, in one piece so that nothing flickers.
func (s *screen) show(status string) {
	if s.text.Len() == 0 && status == s.status {
		return
	}
	var frame []byte
	switch {
	case s.status == "":
		frame = append(s.text.Bytes(), status...)
	case s.text.Len() == 0:
		frame = []byte("\r" + status + eraseRest)
	default:
		frame = append(append([]byte("\r"+eraseRest), s.text.Bytes()...), status...)
	}
	_, _ = Stdout.Write(frame) // a closed pipe must not change a verdict
	s.text.Reset()
	s.status = status
}

// statusWidth is asked for each frame, since the window may be resized.
func statusWidth() int {
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	if err != nil || width == 0 {
		width = fallbackWidth
	}
	return width - margin
}
