package console

import (
	"errors"
	"os"

	"github.com/hyperfixer/hyperfixer/report"
)

// OnGitHub reports whether this process runs in a step of GitHub Actions.
func OnGitHub() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// tellGitHub prints the annotations and adds to the step summary.
func (c *Console) tellGitHub(v *report.Verdict) {
	to := os.Stderr // which the runner reads too
	if c.reports() {
		to = os.Stdout
	}
	_, _ = to.Write(v.Annotations())
	if path := os.Getenv("GITHUB_STEP_SUMMARY"); path != "" {
		if err := appendSummary(path, v); err != nil {
			Warn("cannot write the step summary: " + err.Error())
		}
	}
}

// appendSummary counts what the step's earlier commands wrote towards the limit.
func appendSummary(path string, v *report.Verdict) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil {
		_, err = file.Write(v.Markdown(report.MaxSummaryBytes - 1 - int(info.Size())))
	}
	return errors.Join(err, file.Close())
}
