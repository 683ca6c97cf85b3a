package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

// undeclaredChecks notes the project files that each gate's last pass read without
// declaring them. A family gets one line, as it has one list of inputs.
func undeclaredChecks(gates []runner.GateDiagnosis) (checks []Check) {
	var sums []report.Undeclared
	for _, diagnosis := range gates {
		gate := diagnosis.Gate
		found, name := diagnosis.Undeclared, cmp.Or(gate.Family, gate.Name)
		if found == nil {
			continue
		}
		i := slices.IndexFunc(checks, func(c Check) bool { return c.Gate == name })
		if i < 0 {
			i, checks, sums = len(checks), append(checks, Check{Topic: "gate", Gate: name, Status: Note}), append(sums, report.Undeclared{})
		}
		sums[i].Files = append(sums[i].Files, found.Files...)
		sums[i].Patterns = append(sums[i].Patterns, found.Patterns...)
		if gate.Package != nil {
			checks[i].Packages = append(checks[i].Packages, gate.Package.Dir)
		}
	}
	for i, sum := range sums {
		const shown = 5
		files := distinct(sum.Files)
		sum.Patterns = distinct(sum.Patterns)
		checks[i].Message = "it read without declaring: " + strings.Join(files[:min(len(files), shown)], ", ")
		if len(files) > shown {
			checks[i].Message += fmt.Sprintf(" and %d more", len(files)-shown)
		}
		checks[i].Fix = `for macOS and Windows, add to "inputs": ` + sum.Quoted()
	}
	return checks
}

func distinct(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}
