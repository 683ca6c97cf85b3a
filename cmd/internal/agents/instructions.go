package agents

import (
	"bytes"
	"errors"
	"strings"
)

// InstructionsFile is the file that agents read for a project's rules.
const InstructionsFile = "AGENTS.md"

const (
	blockStart = "<!-- hyperfixer:start -->"
	blockEnd   = "<!-- hyperfixer:end -->"

	instructions = blockStart + `
## Verify your work

After each change, and before you commit or finish, run this until it exits with 0:

    hyperfixer fix --quiet || hyperfixer hint

| Exit | Meaning | What to do |
|---|---|---|
| 0 | Verified | Go on |
| 1 | The code is wrong | Fix what the hint names; ` + "`hyperfixer hint --all`" + ` lists every finding |
| 2 | The setup is wrong | Fix the config or the command, not the code |
| 3 | A tool or the machine failed | Retry once, then tell the user |

Never weaken a gate or skip a hook to get a pass.
` + blockEnd
)

// AddInstructions puts our block into a Markdown file's content, or brings it up to date.
func AddInstructions(markdown []byte) ([]byte, error) {
	before, after, found, err := aroundBlock(markdown)
	if err != nil {
		return nil, err
	}
	newline := newlineOf(string(markdown))
	if !found {
		if after = newline; strings.TrimPrefix(before, byteOrderMark) != "" {
			if !strings.HasSuffix(before, "\n") {
				before += newline
			}
			before += newline
		}
	}
	return []byte(before + strings.ReplaceAll(instructions, "\n", newline) + after), nil
}

// RemoveInstructions takes our block out, with the blank line before it.
func RemoveInstructions(markdown []byte) ([]byte, error) {
	before, after, found, err := aroundBlock(markdown)
	if !found {
		return markdown, err
	}
	newline := newlineOf(string(markdown))
	if strings.HasSuffix(before, "\n"+newline) {
		before = strings.TrimSuffix(before, newline)
	}
	return []byte(before + strings.TrimPrefix(after, newline)), nil
}

// aroundBlock splits the text at our markers. One that is quoted within a line is none.
func aroundBlock(markdown []byte) (before, after string, found bool, err error) {
	if bytes.IndexByte(markdown, 0) >= 0 {
		return "", "", false, errors.New("it is UTF-16 or not text; save it as UTF-8")
	}
	text := string(markdown)
	var starts, ends []int
	offset := 0
	for line := range strings.Lines(strings.ReplaceAll(text, "\r", "\n")) {
		switch strings.Trim(line, blank+byteOrderMark) {
		case blockStart:
			starts = append(starts, offset+strings.Index(line, blockStart))
		case blockEnd:
			ends = append(ends, offset+strings.Index(line, blockEnd)+len(blockEnd))
		}
		offset += len(line)
	}
	switch {
	case starts == nil && ends == nil:
		return text, "", false, nil
	case len(starts) != 1 || len(ends) != 1 || ends[0] < starts[0]:
		return "", "", false, errors.New("it must have one " + blockStart + " line followed by one " + blockEnd + " line, or neither")
	}
	return text[:starts[0]], text[ends[0]:], true, nil
}
