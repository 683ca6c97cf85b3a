package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hyperfixer/hyperfixer/graph"
)

const everyField = `{
  "$schema": "schema.json",
  "failFast": false,
  "outDir": "out",
  "ignoreEnv": ["AWS_*"],
  "cache": {"maxSize": "500MB"},
  "gates": [
    {"name": "bare", "cost": 0, "inputs": [], "fixCommand": []},
    {
      "name": "caf\u00e9", "cost": 1.5, "command": ["lint", "", "{changed}"], "fixCommand": ["fix"],
      "parser": "tsc", "optional": true, "enabled": false, "timeoutMs": 1.5, "dir": ".\\my app/é/",
      "env": {"A": "\"1\""}, "inputs": "auto", "files": ["**/*.{ts,js}", "!app/\\[id\\]"],
      "dependsOn": ["bare"], "failOnOutput": true
    }
  ]
}
`

func mustParse(tb testing.TB, text string) *Config {
	tb.Helper()
	c, err := Parse("c.json", []byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func TestEveryFieldHoweverTheFileIsSaved(t *testing.T) {
	wantGates := []*graph.Gate{
		{Name: "bare", Dir: ".", Timeout: 10 * time.Minute},
		{
			Name: "café", Cost: 1.5, Command: []string{"lint", "", "{changed}"}, FixCommand: []string{"fix"},
			Parser: "tsc", Optional: true, Disabled: true, Timeout: 1500 * time.Microsecond, Dir: "my app/é",
			Env: map[string]string{"A": `"1"`}, Inputs: []string{"auto"}, Files: []string{"**/*.{ts,js}", `!app/\[id\]`},
			DependsOn: []string{"bare"}, FailOnOutput: true,
		},
	}
	for name, text := range map[string]string{
		"clean":           everyField,
		"BOM and CRLF":    "\uFEFF" + strings.ReplaceAll(everyField, "\n", "\r\n"),
		"comments":        "/* a */" + strings.ReplaceAll(everyField, "\n", " // b\n") + "// no newline",
		"trailing commas": strings.NewReplacer(`"]`, `",]`, "true\n", "true,\n").Replace(everyField),
	} {
		got := mustParse(t, text)
		if !reflect.DeepEqual(got.Graph.Gates(), wantGates) {
			t.Errorf("%s: got gates %+v, %+v", name, got.Graph.Gates()[0], got.Graph.Gates()[1])
		}
		want := &Config{Path: "c.json", Source: []byte(text), OutDir: "out", IgnoreEnv: []string{"AWS_*"}, CacheMaxSize: 500e6, Graph: got.Graph}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestDefaults(t *testing.T) {
	if c := mustParse(t, `{"gates": []}`); !c.FailFast || c.OutDir != ".hyperfixer" || c.CacheMaxSize != 2e9 {
		t.Errorf("got %+v", c)
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]int64{
		`1000`: 1000, `2e9`: 2e9, `"1000"`: 1000, `"2 GB"`: 2e9, `"1.5gib"`: 3 << 29, `"10k"`: 10_000, `1e300`: 1 << 62,
	} {
		if got := mustParse(t, `{"gates": [], "cache": {"maxSize": `+text+`}}`).CacheMaxSize; got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}

func TestFindAndLoad(t *testing.T) {
	root := t.TempDir()
	below := filepath.Join(root, "my app", "é")
	want := filepath.Join(root, FileName)
	if err := os.MkdirAll(below, 0o750); err != nil {
		t.Fatal(err)
	}
	if _, err := Find(below); !errors.Is(err, ErrNotFound) {
		t.Errorf("Find without a config: %v", err)
	}
	if _, err := Load(want); !errors.Is(err, ErrNotFound) {
		t.Errorf("Load without a config: %v", err)
	}
	if err := os.WriteFile(want, []byte(everyField), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := Find(below); got != want || err != nil {
		t.Errorf("Find = %q, %v; want %q", got, err, want)
	}
	if c, err := Load(want); err != nil || c.Path != want || string(c.Source) != everyField {
		t.Errorf("Load = %+v, %v", c, err)
	}
}

func manyGates(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, `    {"name": "test:p%d", "cost": 10, "command": ["go", "test"], "inputs": ["packages/p%[1]d/**"]},`+"\n", i)
	}
	return "{\"gates\": [\n" + text.String() + "]}\n"
}

func TestManyGatesAreNotMistakenForDepth(t *testing.T) {
	brackets := strings.Repeat("[", 2*maxDepth)
	text := "/*" + brackets + "*/ //" + brackets + "\n" + strings.Replace(manyGates(10_000), `"go"`, `"\"`+brackets+`"`, 1)
	if got := len(mustParse(t, text).Graph.Gates()); got != 10_000 {
		t.Errorf("got %d gates", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everyField)
	f.Add(`{"gates": [{"name": "a", "dependsOn": ["a", "b"], "inputs": ["{[]}],{a,b}}"]}, 1]} //`)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse("c.json", []byte(text))
		if err != nil {
			if e, ok := errors.AsType[*Error](err); !ok || len(e.Problems) == 0 || strings.Contains(err.Error(), "\x1b") {
				t.Fatalf("got %q", err)
			}
			return
		}
		if _, err := c.Graph.Plan(graph.Filter{}); err != nil {
			t.Fatal(err)
		}
		for _, g := range c.Graph.Gates() {
			if g.Name == "" || g.Timeout <= 0 || g.Command != nil && g.Command[0] == "" {
				t.Errorf("accepted %+v", g)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, count := range []int{3, 200, 10_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			text := manyGates(count)
			b.ReportAllocs()
			for b.Loop() {
				mustParse(b, text)
			}
		})
	}
}
