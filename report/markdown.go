package report

import (
	"fmt"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

// MaxSummaryBytes is the size from which GitHub drops a step's whole summary.
const MaxSummaryBytes = 1 << 20

// Markdown returns the report for a step summary in at most room bytes, with what
// went wrong first. Text from elsewhere stands only in code blocks, where neither
// markup, HTML, links nor mentions take effect.
func (v *Verdict) Markdown(room int) []byte {
	const cut = "\nThe rest does not fit here; see the verdict.\n"
	var out []byte
	for _, section := range v.sections() {
		if len(out)+len(section)+len(cut) > room {
			if len(cut) > room {
				return nil
			}
			return append(out, cut...)
		}
		out = append(out, section...)
	}
	return out
}

func (v *Verdict) sections() []string {
	outcome := fmt.Sprintf("failed (exit %d)", v.ExitCode)
	if v.OK {
		outcome = "passed"
	} else if v.Idle() {
		outcome = "nothing to run"
	}
	headline := v.Advice()
	if v.Problem != "" {
		headline = plain.Truncate(v.Problem, MaxTailChars)
	}
	sections := []string{"\n## hyperfixer: " + outcome + v.Shard.scope() + "\n" + codeBlock(headline)}
	if len(v.Gates) == 0 {
		return sections
	}

	counts, cached := map[Status]int{}, 0
	var wrong []string
	var others strings.Builder
	for i := range v.Gates {
		r := &v.Gates[i]
		if counts[r.Status]++; r.Cached {
			cached++
		}
		if !r.WentWrong() {
			Printer{Out: &others}.Gate(*r)
			continue
		}
		var text strings.Builder
		Printer{Out: &text}.Gate(*r)
		wrong = append(wrong, codeBlock(text.String()))
	}
	sections = append(sections, fmt.Sprintf(
		"\n| Failed | Errors | Passed | Of those, cached | Skipped | Not run | Time |\n|--:|--:|--:|--:|--:|--:|--:|\n| %d | %d | %d | %d | %d | %d | %s s |\n",
		counts[Fail], counts[Error], counts[Pass], cached, counts[Skip], len(v.FilteredGates), seconds(v.DurationMs)))
	sections = append(sections, wrong...)
	if others.Len() > 0 {
		sections = append(sections, "\n<details><summary>Passed and skipped gates</summary>\n"+codeBlock(others.String())+"\n</details>\n")
	}
	return sections
}

// codeBlock fences text with more backticks than it has in a row.
func codeBlock(text string) string {
	text = strings.TrimRight(plain.Text(text), "\n")
	longest, run := 2, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return "\n" + fence + "text\n" + text + "\n" + fence + "\n"
}

func seconds(ms int64) string { return fmt.Sprintf("%.3f", float64(ms)/1000) }
