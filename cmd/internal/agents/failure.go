package agents

import (
	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/report"
)

// failure is why content is not verified.
type failure struct {
	// kind is the exit code that a run would have.
	kind int
	hint string
	// subject says what was verified, and where.
	subject string
}

func failureOf(verdict *report.Verdict, subject string) *failure {
	if verdict.OK {
		return nil
	}
	return &failure{verdict.ExitCode, verdict.Advice(), subject}
}

func setupFailure(err error) *failure    { return failureOf(report.Setup(err), "") }
func internalFailure(err error) *failure { return failureOf(report.Internal(err), "") }

// message is for the model: what happened, whose fault it is, and the hint.
func (f *failure) message(consequence string) string {
	cause := "fix the code"
	switch f.kind {
	case report.ExitSetup:
		cause = "fix the setup, not the code"
	case report.ExitInfrastructure:
		cause = "the infrastructure failed, not the code"
	}
	text := "hyperfixer " + consequence + ": " + cause + ".\n" + f.hint
	if f.subject != "" {
		text += "\nChecked: " + plain.Line(f.subject) + "."
	}
	return text
}
