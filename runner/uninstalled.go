package runner

import (
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/graph/detect"
	"github.com/hyperfixer/hyperfixer/parsers"
	"github.com/hyperfixer/hyperfixer/report"
)

// blameInstall names the cure where a command failed for want of the project's
// dependencies, as in a new clone, and takes the blame off the code.
func (in *invocation) blameInstall(result *report.Result) *report.Result {
	lacksPackage := result.Reason == report.NonZeroExit && slices.ContainsFunc(result.Findings, namesMissingPackage)
	if result.Reason != report.CannotStart && !lacksPackage {
		return result
	}
	if install := detect.MissingInstall(in.dir, in.command[0]); install != "" {
		if lacksPackage {
			result.Reason, result.Status = report.CannotStart, report.CannotStart.Status()
		}
		result.Note = strings.TrimSuffix("dependencies are not installed: run `"+install+"`; "+result.Note, "; ")
	}
	return result
}

// namesMissingPackage tells a package from a file of the project, whose absence is the code's fault.
func namesMissingPackage(f parsers.Finding) bool {
	_, name, found := strings.Cut(f.Message, "Cannot find module '")
	if !found {
		_, name, found = strings.Cut(f.Message, "Cannot find package '")
	}
	return found && strings.IndexAny(name, "./") != 0
}
