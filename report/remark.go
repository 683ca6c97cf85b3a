package report

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/parsers"
)

// pipelineName stands where a gate's name would, for what is no one gate's fault.
const pipelineName = "pipeline"

// remarks returns all that CI is to show, errors first, with files from the top of
// the repository. A file outside it moves into the message.
func (v *Verdict) remarks() (remarks []GateFinding, total int) {
	if problem := v.pipelineProblem(); problem != "" {
		remarks = append(remarks, GateFinding{pipelineName, parsers.Finding{Severity: parsers.Error, Message: problem}})
	}
	briefing := v.Brief(true)
	total = len(remarks) + briefing.FindingsTotal
	passed := map[string]bool{}
	for i := range v.Gates {
		passed[v.Gates[i].Gate] = v.Gates[i].Status == Pass
	}
	for _, f := range briefing.Findings {
		file := v.fromTop(f.File)
		if file == "" {
			f.Message, f.Line = join(location(&f.Finding), ": ", f.Message), 0
		}
		f.File = file
		if passed[f.Gate] {
			f.Severity = parsers.Warning // an error would mark a green run red
		} else if f.Severity != parsers.Warning {
			f.Severity = parsers.Error
		}
		f.Message = cmp.Or(strings.TrimSpace(plain.Text(f.Message)), "no message")
		remarks = append(remarks, f)
	}
	slices.SortStableFunc(remarks, func(a, b GateFinding) int { return cmp.Compare(a.Severity, b.Severity) })
	return remarks, total
}

// pipelineProblem says why a verdict is red, if no gate does.
func (v *Verdict) pipelineProblem() string {
	if v.OK || v.Idle() || v.Problem == "" && v.FailedGate != nil {
		return ""
	}
	return cmp.Or(v.Problem, strings.TrimPrefix(v.Advice(), "["+pipelineName+"] "))
}

// fromTop returns a file's path in the repository, or "" if it has none.
func (v *Verdict) fromTop(file string) string {
	joined := path.Join(v.ProjectDir, file)
	if file == "" || path.IsAbs(file) || filepath.IsAbs(file) || !filepath.IsLocal(joined) {
		return ""
	}
	return joined
}
