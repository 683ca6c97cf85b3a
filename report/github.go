package report

import (
	"fmt"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/parsers"
)

// GitHub keeps this many annotations of each level for a step, and this much of
// each message, which it counts in UTF-16 units.
const (
	maxAnnotations     = 10
	maxAnnotationChars = 4096 / 2
)

// Annotations returns the workflow commands that show the findings on GitHub, errors first.
func (v *Verdict) Annotations() []byte {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [", ":", "%3A", ",", "%2C")
	var out []byte
	remarks, hidden := v.remarks()
	for _, level := range [...]parsers.Severity{parsers.Error, parsers.Warning} {
		shown := 0
		for _, f := range remarks {
			if f.Severity != level || shown == maxAnnotations {
				continue
			}
			shown, hidden = shown+1, hidden-1
			out = fmt.Appendf(out, "::%s ", level)
			if f.File != "" {
				out = fmt.Appendf(out, "file=%s,", property.Replace(plain.Text(f.File)))
			}
			if f.Line > 0 {
				if out = fmt.Appendf(out, "line=%d,", f.Line); f.Column > 0 {
					out = fmt.Appendf(out, "col=%d,", f.Column)
				}
			}
			out = fmt.Appendf(out, "title=%s::%s\n",
				property.Replace(shortLine(join(f.Gate, " ", f.Code))), message.Replace(plain.Truncate(f.Message, maxAnnotationChars)))
		}
	}
	if hidden > 0 {
		out = fmt.Appendf(out, "::notice title=hyperfixer::%s not annotated; see the step summary or the verdict\n", more(hidden, "finding"))
	}
	return out
}
