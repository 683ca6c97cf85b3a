package report

// The exit codes. Agents branch on them alone.
const (
	// ExitOK means that at least one gate passed and none went wrong.
	ExitOK = 0
	// ExitCodeWrong means that a gate failed: fix the code.
	ExitCodeWrong = 1
	// ExitSetup means that the config or the invocation is wrong.
	ExitSetup = 2
	// ExitInfrastructure means that a tool or the machine failed: leave the code alone.
	ExitInfrastructure = 3
)

// meaning is all that follows from a reason.
type meaning struct {
	status   Status
	exitCode int
	// note stands in when the result has none of its own.
	note string
}

func (r Reason) meaning() meaning {
	switch r {
	case Passed:
		return meaning{Pass, ExitOK, ""}
	case CacheHit:
		return meaning{Pass, ExitOK, "cache hit"}
	case NonZeroExit:
		return meaning{Fail, ExitCodeWrong, ""}
	case UnexpectedOutput:
		return meaning{Fail, ExitCodeWrong, "unexpected output"}
	case NoCommand:
		return meaning{Skip, ExitOK, "no command configured"}
	case ToolMissing:
		return meaning{Skip, ExitOK, "command failed to start"}
	case NoFiles:
		return meaning{Skip, ExitOK, "no files to check"}
	// A gate that was held up is never green, even if no other gate takes the blame.
	case EarlierFailure:
		return meaning{Skip, ExitSetup, "earlier gate failed"}
	case DependencyFailed:
		return meaning{Skip, ExitSetup, "a dependency did not pass"}
	case Misconfigured:
		return meaning{Error, ExitSetup, "misconfigured"}
	case CannotStart:
		return meaning{Error, ExitInfrastructure, "command failed to start"}
	case TimedOut:
		return meaning{Error, ExitInfrastructure, "timed out"}
	case Crashed:
		return meaning{Error, ExitInfrastructure, "crashed"}
	case Interrupted:
		return meaning{Error, ExitInfrastructure, "interrupted"}
	}
	return meaning{Error, ExitInfrastructure, "ended for an unknown reason"}
}

// Status returns the status that the reason implies; Error if it is not of the set.
func (r Reason) Status() Status { return r.meaning().status }

// outranks says whether m rather than other should decide the verdict. What
// can be fixed comes first, and a cause comes before the skips that it led to.
func (m meaning) outranks(other meaning) bool {
	switch {
	case m.exitCode == ExitOK || other.exitCode == ExitOK:
		return m.exitCode > other.exitCode
	case (m.status == Skip) != (other.status == Skip):
		return other.status == Skip
	}
	return m.exitCode < other.exitCode
}

// judge returns the exit code of a set of results, and the first result that
// deserves it. There is none if the code is ExitOK, or if no gate executed.
func judge(results []Result) (exitCode int, blocking *Result) {
	var worst meaning
	passed := false
	for i := range results {
		m := results[i].Reason.meaning()
		passed = passed || m.status == Pass
		if m.outranks(worst) {
			worst, blocking = m, &results[i]
		}
	}
	if blocking == nil && !passed {
		return ExitSetup, nil
	}
	return worst.exitCode, blocking
}
