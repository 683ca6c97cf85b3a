package parsers

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, `rewrite "want" in the cases that -run selects`)

// recording is a testdata/TOOL/CASE/case.json.
type recording struct {
	Command string `json:"command"`
	Parser  string `json:"parser,omitempty"`
	// Dir is the gate's directory, from the root.
	Dir  string `json:"dir,omitempty"`
	Exit int    `json:"exit"`
	// Files exist and are empty. Contents is for those that a reader opens.
	Files    []string          `json:"files"`
	Contents map[string]string `json:"contents,omitempty"`
	Want     outcome           `json:"want"`
}

// outcome is a Result, with the summary only where a hint would use it.
type outcome struct {
	Cause    string    `json:"cause"`
	Total    int       `json:"total"`
	Summary  string    `json:"summary,omitempty"`
	Findings []Finding `json:"findings,omitempty"`
}

func TestGolden(t *testing.T) {
	for _, dir := range caseDirs(t) {
		t.Run(strings.TrimPrefix(filepath.ToSlash(dir), "testdata/"), func(t *testing.T) {
			var c recording
			decoder := json.NewDecoder(bytes.NewReader(readIfPresent(t, dir, "case.json")))
			decoder.DisallowUnknownFields()
			must(t, decoder.Decode(&c))
			root := project(t, c.Files...)
			for name, content := range c.Contents {
				writeFile(t, filepath.Join(root, name), content)
			}
			stdout, stderr := readIfPresent(t, dir, "stdout"), readIfPresent(t, dir, "stderr")
			if *update {
				c.Want = c.replay(t, root, stdout, stderr, 1<<20)
				writeFile(t, filepath.Join(dir, "case.json"), indented(t, c))
			}
			crlf := func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\n"), []byte("\r\n")) }
			for how, got := range map[string]outcome{
				"at once":      c.replay(t, root, stdout, stderr, 1<<20),
				"byte by byte": c.replay(t, root, stdout, stderr, 1),
				"with CRLF":    c.replay(t, root, crlf(stdout), crlf(stderr), 61),
			} {
				if !reflect.DeepEqual(got, c.Want) {
					t.Fatalf("written %s, got %swant %s", how, indented(t, got), indented(t, c.Want))
				}
			}
		})
	}
}

func (c *recording) replay(t *testing.T, root string, stdout, stderr []byte, chunk int) outcome {
	const placeholder = "@ROOT@"
	s := New(Options{Parser: c.Parser, Root: root, Dir: filepath.Join(root, c.Dir)})
	root = filepath.ToSlash(root)
	writeInChunks(t, s.Stdout(), bytes.ReplaceAll(stdout, []byte(placeholder), []byte(root)), chunk)
	writeInChunks(t, s.Stderr(), bytes.ReplaceAll(stderr, []byte(placeholder), []byte(root)), chunk)
	result := s.Finish(c.Exit)
	got := outcome{Cause: result.Cause.String(), Total: result.Total, Findings: result.Findings}
	for i, f := range got.Findings {
		got.Findings[i].Message = strings.ReplaceAll(f.Message, root, placeholder)
	}
	if c.Exit != 0 && (result.Total == 0 || result.Findings[0].Severity == Warning) {
		got.Summary = strings.ReplaceAll(result.Summary, root, placeholder)
	}
	return got
}

func caseDirs(t testing.TB) []string {
	dirs, err := filepath.Glob("testdata/*/*")
	if err != nil || len(dirs) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	return dirs
}

// project returns a new root that holds the files, empty.
func project(t testing.TB, files ...string) string {
	root := t.TempDir()
	for _, name := range files {
		writeFile(t, filepath.Join(root, name), "")
	}
	return root
}

func writeFile(t testing.TB, path, content string) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}

func readIfPresent(t testing.TB, dir, name string) []byte {
	content, err := os.ReadFile(filepath.Join(dir, name))
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	return content
}

func writeInChunks(t testing.TB, w io.Writer, output []byte, size int) {
	for chunk := range slices.Chunk(output, size) {
		if n, err := w.Write(chunk); n != len(chunk) || err != nil {
			t.Errorf("wrote %d of %d bytes: %v", n, len(chunk), err)
		}
	}
}

func indented[T recording | outcome](t *testing.T, value T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	must(t, encoder.Encode(value))
	return text.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
