package parsers

import (
	"testing"
	"unicode/utf8"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

// FuzzStream feeds every reader, starting from all recorded output.
func FuzzStream(f *testing.F) {
	for i, dir := range caseDirs(f) {
		f.Add(string(readIfPresent(f, dir, "stdout")), string(readIfPresent(f, dir, "stderr")), uint8(i))
	}
	root, names := project(f, "src/a.ts"), Names()
	f.Fuzz(func(t *testing.T, stdout, stderr string, choice uint8) {
		for _, parser := range [...]string{"", names[int(choice)%len(names)]} {
			got := parse(t, Options{Parser: parser, Root: root}, 1, stdout, stderr)
			if len(got.Findings) > min(got.Total, MaxFindings) || got.Total > 0 && len(got.Findings) == 0 {
				t.Fatalf("%d findings of %d", len(got.Findings), got.Total)
			}
			if got.Summary != plain.Line(got.Summary) {
				t.Fatalf("summary %q", got.Summary)
			}
			warned := false
			for _, found := range got.Findings {
				warned = warned || found.Severity == Warning
				if warned != (found.Severity == Warning) || found.Line < 0 || found.Column < 0 ||
					found.Message != plain.Text(found.Message) || utf8.RuneCountInString(found.Message) > maxMessage {
					t.Fatalf("finding %+v", found)
				}
			}
		}
	})
}
