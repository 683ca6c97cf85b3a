package report

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"
)

func writeVerdict(tb testing.TB, content string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), FileName)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func expectRoundTrip(t *testing.T, v *Verdict) {
	t.Helper()
	if got, err := Read(writeVerdict(t, string(v.JSON()))); err != nil || !reflect.DeepEqual(got, v) {
		t.Errorf("read %+v, %v from %s", got, err, v.JSON())
	}
}

const greenJSON = `{
  "schemaVersion": 1,
  "ok": true,
  "exitCode": 0,
  "generatedAt": "2026-07-24T10:30:00.000Z",
  "checksum": "609453c2",
  "inputsFingerprint": "f",
  "failedGate": null,
  "hint": null,
  "durationMs": 0,
  "gates": [
    {
      "gate": "a",
      "status": "pass",
      "reason": "passed",
      "durationMs": 0,
      "exitCode": null,
      "findings": [],
      "outputTail": "<\u001b\"{[,: \\"
    }
  ]
}
`

func TestJSON(t *testing.T) {
	v := New(Run{Fingerprint: "f", Results: []Result{{Gate: "a", Reason: Passed, OutputTail: "<\x1b\"{[,: \\"}}})
	expectRoundTrip(t, v)
	v.GeneratedAt.Time = time.Date(2026, 7, 24, 12, 30, 0, 0, time.FixedZone("", 7200))
	if got := string(v.JSON()); got != greenJSON {
		t.Errorf("got %s", got)
	}
}

func TestReadRefusesADoubtfulVerdict(t *testing.T) {
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(greenJSON) }
	for name, content := range map[string]string{
		"empty":           "",
		"null":            "null",
		"truncated":       greenJSON[:len(greenJSON)-3],
		"trailing bytes":  greenJSON + "x",
		"the npm tool's":  `{"ok": true, "gates": []}`,
		"a later schema":  edit(`"schemaVersion": 1`, `"schemaVersion": 2`),
		"no time":         edit("generatedAt", "x"),
		"no gates":        edit(`"gates": [`, `"gates": [], "x": [`),
		"a failed gate":   edit(`"pass"`, `"fail"`, "passed", "non-zero-exit"),
		"a failed status": edit(`"pass"`, `"fail"`),
		"unknown reason":  edit("passed", "fine"),
		"red with exit 0": edit("true", "false"),
		"green, exit 1":   edit(`"exitCode": 0`, `"exitCode": 1`),
		"green, a hint":   edit(`"hint": null`, `"hint": "x"`),
		"green, problem":  edit(`"hint": null`, `"problem": "x"`),
	} {
		if v, err := Read(writeVerdict(t, content)); err == nil || v != nil {
			t.Errorf("%s: read %+v", name, v)
		}
	}
	if _, err := Read(filepath.Join(t.TempDir(), FileName)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing verdict: %v", err)
	}
}

func BenchmarkHitPath(b *testing.B) {
	for _, count := range []int{3, 200, 3000} {
		run := allHits(count)
		path := writeVerdict(b, string(New(run).JSON()))
		b.Run("JSON/"+strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				New(run).JSON()
			}
		})
		b.Run("Read/"+strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := Read(path); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run("Print/"+strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				for _, r := range run.Results {
					Printer{Out: io.Discard, Color: true}.Gate(r)
				}
			}
		})
	}
}
