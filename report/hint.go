package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/parsers"
)

const (
	maxHintChars = 500
	// maxNameChars and maxListChars leave room in a hint for what follows them.
	maxNameChars = 120
	maxListChars = 170
)

const refutedNote = "fails despite a cached pass, now evicted"

// Advice is the line that `hyperfixer hint` prints: the hint or, for a green
// verdict, that there is nothing to fix and what the verdict does not cover.
func (v *Verdict) Advice() string {
	if v.OK {
		return "OK, nothing to fix" + v.scope() + v.caveats()
	}
	if v.Hint == nil {
		return pipelineHint("failed, see " + FileName)
	}
	return plain.Truncate(plain.Line(*v.Hint), maxHintChars)
}

// caveats is empty only if every gate passed, on all of its files.
func (v *Verdict) caveats() string {
	var skipped []string
	for i := range v.Gates {
		if v.Gates[i].Status == Skip {
			skipped = append(skipped, v.Gates[i].Gate)
		}
	}
	text := countGates(v.FilteredGates, "not run") + countGates(skipped, "skipped")
	if v.ChangedOnly {
		text += ", changed files only"
	}
	return text
}

func countGates(names []string, state string) string {
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf(", %d gate(s) %s (%s)", len(names), state, listGates(names))
}

// listGates gives more than a handful of one family as "lint:* ×150".
func listGates(names []string) string {
	members := map[string]int{}
	for _, name := range names {
		members[familyOf(name)]++
	}
	var list []string
	for _, name := range names {
		switch family := familyOf(name); {
		case family != "" && members[family] > handful:
			list = append(list, fmt.Sprintf("%s:* ×%d", family, members[family]))
			delete(members, family)
		case members[family] > 0:
			list = append(list, name)
		}
	}
	return plain.Truncate(plain.Line(strings.Join(list, ", ")), maxListChars)
}

// familyOf goes by the name, FAMILY:DIR, since a verdict is read without its config.
func familyOf(gate string) string { return gate[:max(0, strings.LastIndexByte(gate, ':'))] }

// hint says what is wrong with a gate that did not pass.
func (r *Result) hint() string {
	text, others := r.cause()+r.firstWarning(), 0
	if finding := r.headline(); finding != nil {
		text, others = join(location(finding), ", ", finding.Message), r.findingCount()-1
		if r.Status == Error {
			text = join(r.Note, ": ", text)
		}
	}
	if r.CacheRefuted && !strings.Contains(text, refutedNote) {
		text = refutedNote + ": " + text
	}
	return formatHint(r.Gate, text, others)
}

// headline returns the finding to act on first, if there is one. The findings of
// a tool that hung or crashed must not send anyone to edit code.
func (r *Result) headline() *parsers.Finding {
	if r.Status != Fail && r.Reason != Misconfigured || len(r.Findings) == 0 {
		return nil
	}
	first := slices.IndexFunc(r.Findings, func(f parsers.Finding) bool { return f.Severity != parsers.Warning })
	if first < 0 && r.Summary != "" {
		return nil
	}
	return &r.Findings[max(first, 0)]
}

// firstWarning follows a cause that no finding explains, since warnings may fail a tool.
func (r *Result) firstWarning() string {
	if r.Status != Fail || len(r.Findings) == 0 {
		return ""
	}
	return "; first warning: " + join(location(&r.Findings[0]), ", ", r.Findings[0].Message)
}

// cause says what went wrong where no finding does.
func (r *Result) cause() string {
	switch {
	case r.Reason != NonZeroExit:
		return join(r.Note, ": ", r.Summary)
	case r.Summary != "":
		return r.Summary
	case r.ExitCode != nil:
		return join("exit code "+strconv.Itoa(*r.ExitCode), ", ", r.Note)
	}
	return join("failed", ", ", r.Note)
}

func (r *Result) findingCount() int { return max(r.FindingsTotal, len(r.Findings)) }

func location(f *parsers.Finding) string {
	if f.File == "" || f.Line <= 0 {
		return f.File
	}
	return f.File + ":" + strconv.Itoa(f.Line)
}

// pipelineHint takes the first line of a message and counts the others.
func pipelineHint(message string) string {
	first, _, _ := strings.Cut(message, "\n")
	return formatHint(pipelineName, first, strings.Count(message, "\n"))
}

// formatHint shortens the text, so that the count of other problems always shows.
func formatHint(gate, text string, others int) string {
	prefix := "[" + plain.Truncate(plain.Line(gate), maxNameChars) + "] "
	suffix := ""
	if others > 0 {
		suffix = fmt.Sprintf(" (+%d more)", others)
	}
	room := maxHintChars - utf8.RuneCountInString(prefix) - len(suffix)
	return strings.TrimSpace(prefix+plain.Truncate(plain.Line(text), room)) + suffix
}

// whyIdle explains a run in which no gate executed.
func whyIdle(run Run) string {
	results := run.Results
	switch {
	case run.ChangedOnly && slices.ContainsFunc(results, func(r Result) bool { return r.Reason == NoFiles }):
		return "nothing changed that they check; run without --changed"
	case len(results) > 0:
		return fmt.Sprintf("every gate was skipped (%s: %s)", results[0].Gate, plain.Line(results[0].Completed().Note))
	case len(run.Filtered) > 0 && run.ChangedOnly:
		return "nothing changed that affects a selected gate"
	case len(run.Filtered) > 0:
		return "--only or --max-cost held every gate back"
	}
	return "the config has no enabled gate"
}

// join puts the separator between a and b only if there are both.
func join(a, separator, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + separator + b
}

func more(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d more %s", count, noun)
}
