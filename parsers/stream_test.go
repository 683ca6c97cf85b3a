package parsers

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

const typeError = "src/a.ts(3,9): error TS2322: wrong\n"

// parse writes both streams at once, as the runner does.
func parse(t testing.TB, options Options, exitCode int, stdout, stderr string) Result {
	if options.Dir == "" {
		options.Dir = options.Root
	}
	s := New(options)
	var writers sync.WaitGroup
	writers.Go(func() { writeInChunks(t, s.Stdout(), []byte(stdout), 50_000) })
	writers.Go(func() { writeInChunks(t, s.Stderr(), []byte(stderr), 50_000) })
	writers.Wait()
	return s.Finish(exitCode)
}

// numbered repeats a format that has one %d.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func TestErrorComesFirstWhateverSurroundsIt(t *testing.T) {
	root := project(t, "src/a.ts")
	warnings := numbered("src/a.ts(%d,1): warning TS6133: unused\n", 5000)
	for name, c := range map[string]struct {
		stdout, stderr string
		total          int
	}{
		"after 40 MB":          {strings.Repeat("compiling one more module, fine\n", 1<<20+1<<18) + typeError, "", 1},
		"after warnings":       {warnings + typeError, "", 5001},
		"before warnings":      {typeError + warnings, "", 5001},
		"warnings on stdout":   {warnings, typeError, 5001},
		"after a long line":    {strings.Repeat("x", 1<<20) + "\n" + typeError, "", 1},
		"after a progress bar": {strings.Repeat("12%\r", 1<<18) + typeError, "", 1},
		"after unclosed JSON":  {"[\n{\"a\": [\n" + typeError, "", 1},
		"after a BOM":          {"\uFEFF" + typeError, "", 1},
		"without a line end":   {strings.TrimSpace(typeError), "", 1},
		"repeated":             {typeError + typeError, typeError, 1},
	} {
		t.Run(name, func(t *testing.T) {
			got := parse(t, Options{Root: root}, 1, c.stdout, c.stderr)
			want := Finding{File: "src/a.ts", Line: 3, Column: 9, Severity: Error, Code: "TS2322", Message: "wrong"}
			if got.Total != c.total || len(got.Findings) != min(c.total, MaxFindings) || got.Findings[0] != want {
				t.Fatalf("got %d of %d, starting %+v", len(got.Findings), got.Total, got.Findings[:min(1, len(got.Findings))])
			}
		})
	}
}

func TestOneLineOfJSONIsNotHeldInMemory(t *testing.T) {
	root := project(t, "a.js")
	s := New(Options{Root: root, Dir: root})
	write := func(text string, times int) {
		for range times {
			_, err := io.WriteString(s.Stdout(), text)
			must(t, err)
		}
	}
	write(`[{"filePath":"big.js","messages":[],"source":"`, 1)
	write(strings.Repeat(`ab\"\\`, 1<<15), 100)
	write(`","suppressedMessages":[`, 1)
	write(strings.Repeat(`{"line":1},`, 1<<14), 100)
	write(`{}]},{"filePath":"a.js","messages":[{"message":"bad","severity":2,"line":7}`, 1)

	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	if memory.HeapAlloc > 8<<20 {
		t.Errorf("%d bytes are live", memory.HeapAlloc)
	}
	write("]}]\n", 1)
	want := Finding{File: "a.js", Line: 7, Severity: Error, Message: "bad"}
	if got := s.Finish(1); got.Total != 1 || got.Findings[0] != want {
		t.Fatalf("got %+v", got)
	}
}

func TestPathsLeadFromTheRoot(t *testing.T) {
	root := project(t, "top.x", "web/src/a.x", "web/my dir/é.x", "web/deep/er/only.x", "web/b/two.x", "web/c/two.x")
	for printed, want := range map[string]string{
		"src/a.x":                          "web/src/a.x",
		"./src/../src/a.x":                 "web/src/a.x",
		"../top.x":                         "top.x",
		"top.x":                            "top.x",
		filepath.Join(root, "web/src/a.x"): "web/src/a.x",
		"file:///" + strings.TrimPrefix(filepath.ToSlash(root), "/") + "/web/my%20dir/%C3%A9.x": "web/my dir/é.x",
		"er/only.x": "web/deep/er/only.x",
		"two.x":     "web/two.x",
		"gone.x":    "web/gone.x",
	} {
		report := fmt.Sprintf(`[{"file":%q,"message":"m"}]`, printed)
		got := parse(t, Options{Root: root, Dir: filepath.Join(root, "web")}, 1, report, "")
		if got.Total != 1 || got.Findings[0].File != want {
			t.Errorf("%s: got %+v, want %s", printed, got, want)
		}
	}
}

func TestFrameWithASpaceInItsPath(t *testing.T) {
	got := parse(t, Options{Root: project(t, "my dir/b.js")}, 1, "Counterexample: [1]\n ❯ my dir/b.js:4:2\n", "")
	if got.Total != 1 || got.Findings[0].File != "my dir/b.js" || got.Findings[0].Line != 4 {
		t.Fatalf("got %+v", got)
	}
}

func TestRootBehindALink(t *testing.T) {
	target, err := filepath.EvalSymlinks(project(t, "src/a.ts"))
	must(t, err)
	root := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(target, root))
	if got := parse(t, Options{Root: root}, 1, target+"/"+typeError, ""); got.Total != 1 || got.Findings[0].File != "src/a.ts" {
		t.Fatalf("got %+v", got)
	}
}

func TestRanksAndCause(t *testing.T) {
	const badOption, loose = "error TS5023: Unknown compiler option.\n", "a.x:1: loose\n"
	const report = `[{"file":"a.x","line":2,"message":"reported"}]` + "\n"
	root := project(t, "src/a.ts", "a.x")
	for name, c := range map[string]struct {
		parser, output string
		exitCode       int
		messages       string
		cause          Cause
	}{
		"setup alone":                     {"", badOption, 1, "Unknown compiler option.", Setup},
		"code outranks setup":             {"", badOption + typeError, 1, "Unknown compiler option.|wrong", Code},
		"a pass has no cause":             {"", badOption, 0, "Unknown compiler option.", Code},
		"recognised hides generic":        {"", loose + typeError, 1, "wrong", Code},
		"named hides recognised":          {"findings-json", typeError + report, 1, "reported", Code},
		"silent named parser falls back":  {"tsc", loose, 1, "loose", Code},
		"a pass is not guessed at":        {"", loose + report, 0, "", Code},
		"raw reads nothing":               {"raw", badOption + typeError + report, 1, "", Code},
		"foreign traces are not counted":  {"", numbered("Error: %d\n    at /opt/b.js:1:1\n", 2000), 1, "", Code},
		"generic needs the file":          {"", "b.x:1: gone\nat 12:30:01 host.example:80 ok\n", 1, "", Code},
		"generic ranks warnings last":     {"", "a.x:1: warning: w\na.x(2,1): e\n", 1, "e|warning: w", Code},
		"generic reads within a sentence": {"", "error in a.x:4: no\nsee a.x:5 too\n", 1, "error in a.x:4: no", Code},
		"quoted output wakes no reader":   {"", `{"log":"error TS1: x","at":"a.x:1: y"}`, 1, "", Code},
	} {
		got := parse(t, Options{Root: root, Parser: c.parser}, c.exitCode, c.output, "")
		var messages []string
		for _, f := range got.Findings {
			messages = append(messages, f.Message)
		}
		if strings.Join(messages, "|") != c.messages || got.Cause != c.cause || got.Total != len(messages) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestSummaryIsTheMostTellingLine(t *testing.T) {
	for _, c := range [][3]string{
		{"one\ntwo\n----\n\n", "", "two"},
		{"building\n", "\x1b[31mno  luck\x1b[0m\n", "no luck"},
		{"✓ reports error: x\nError: first\nError: second\n", "done\n", "Error: first"},
		{"error: retrying\nfatal: gave up\nbye\n", "", "fatal: gave up"},
		{"cannot open the door\nbye\n0 errors\n", "", "cannot open the door"},
		{"3 files differ\n", "make: *** [Makefile:2: check] Error 1\nnpm error code 1\n", "3 files differ"},
		{"", "npm error Missing script: \"test\"\nnpm error\nnpm error To see a list of scripts, run:\n", `npm error Missing script: "test"`},
		{"> mocha\n", "sh: 1: mocha: not found\n", "sh: 1: mocha: not found"},
		{"", "", ""},
	} {
		if got := parse(t, Options{Parser: "raw"}, 1, c[0], c[1]).Summary; got != c[2] {
			t.Errorf("%q and %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestSilentGateCostsOneAllocation(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { New(Options{}).Finish(0) }); n > 1 {
		t.Fatalf("%v allocations", n)
	}
}

func TestRegistryIsWellFormed(t *testing.T) {
	if n := len(registry()); n > maxTools {
		t.Fatalf("%d tools do not fit a toolSet", n)
	}
	names := map[string]bool{rawParser: true}
	for i, tool := range registry() {
		triggers := len(tool.starts) + len(tool.ends) + len(tool.contains)
		if names[tool.name] || (triggers > 0) != (tool.lines != nil) || (len(tool.shapes) > 0) != (tool.objects != nil) {
			t.Errorf("tool %d (%q) repeats a name, or has a reader without triggers or the reverse", i, tool.name)
		}
		names[tool.name] = tool.name != ""
		for _, literal := range tool.contains {
			if len(literal) < gramSize {
				t.Errorf("trigger %q is too short", literal)
			}
		}
		for _, literal := range tool.starts {
			if literal == "" || literal != unindent(literal) {
				t.Errorf("trigger %q can never start a line", literal)
			}
		}
	}
}
