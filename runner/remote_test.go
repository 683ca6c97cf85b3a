//go:build unix

package runner

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hyperfixer/hyperfixer/cas/remote/remotetest"
	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/trace"
)

// team is checkouts of one project that share a store's folder or a server.
type team struct {
	*testing.T
	cacheDir string
	env      []string
}

type clone struct {
	team
	root     string
	warnings []string
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func teamAt(t *testing.T, address string) team {
	return team{T: t, env: []string{"HYPERFIXER_REMOTE_CACHE=" + address, "HYPERFIXER_REMOTE_WRITE=1"}}
}

func (m team) with(env ...string) team {
	m.env = slices.Concat(m.env, env)
	return m
}

// clone has the gate "a", which runs a script on the input "in", with more fields if given.
func (m team) clone(script, fields string) *clone {
	c := &clone{team: m, root: m.TempDir()}
	c.write("in", "one")
	c.write(config.FileName, fmt.Sprintf(`{"gates": [{"name": "a", "cost": 1, "command": ["sh", "-c", %q], "inputs": ["in"], %s}]}`, script, fields))
	return c
}

func (c *clone) write(name, text string) *clone {
	check(c, os.WriteFile(filepath.Join(c.root, name), []byte(text), 0o666))
	return c
}

func (c *clone) read(name string) []byte {
	data, err := os.ReadFile(filepath.Join(c.root, name))
	check(c, err)
	return data
}

func (c *clone) open(options Options) (*Project, Options) {
	p, err := Load(Location{Dir: c.root, CacheDir: c.cacheDir})
	check(c, err)
	c.warnings, options.Env = nil, append([]string{"PATH=" + os.Getenv("PATH")}, c.env...)
	options.OnEvent = func(event Event) {
		if warning, ok := event.(Warning); ok {
			c.warnings = append(c.warnings, warning.Err.Error())
		}
	}
	return p, options
}

// expect runs the gates. All must end for the reason, with just these warnings.
func (c *clone) expect(options Options, reason report.Reason, warnings ...string) *report.Verdict {
	c.Helper()
	p, options := c.open(options)
	verdict := p.Run(c.Context(), options)
	if len(verdict.Gates) == 0 || slices.ContainsFunc(verdict.Gates, func(r report.Result) bool { return r.Reason != reason }) ||
		!slices.EqualFunc(c.warnings, warnings, strings.Contains) {
		c.Fatalf("want %s and warnings %q, got %q and %s", reason, warnings, c.warnings, verdict.JSON())
	}
	return verdict
}

func (c *clone) runs(warnings ...string) *clone {
	c.Helper()
	c.expect(Options{}, report.Passed, warnings...)
	return c
}

func (c *clone) hits() *clone {
	c.Helper()
	c.expect(Options{}, report.CacheHit)
	return c
}

const (
	build       = "mkdir -p out; head -c 3000000 /dev/urandom >out/large; seq 900 | split -l 9 - out/; ln -s large out/link; chmod +x out/aa"
	withOutputs = `"outputs": ["out"]`
)

// testSharing is what holds of every way to share a cache.
func testSharing(t *testing.T, newTeam func(*testing.T) team) {
	for name, test := range map[string]func(team){
		"a pass is shared for equal inputs only": func(m team) {
			m.clone("true", "").runs()
			m.clone("true", "").hits().write("in", "two").runs().write("in", "one").hits()
			m.clone("true", "").write("in", "two").hits()
		},
		"the log names the reader's checkout": func(m team) {
			m.clone("pwd", "").runs()
			c := m.clone("pwd", "")
			if log := c.read(c.expect(Options{}, report.CacheHit).Gates[0].Log); string(log) != c.root+"\n" {
				m.Errorf("got %q", log)
			}
		},
		"outputs are restored": func(m team) {
			a, b := m.clone(build, withOutputs).runs(), m.clone(build, withOutputs).hits()
			for _, name := range []string{"out/large", "out/link", "out/aa", "out/dv"} {
				if !bytes.Equal(a.read(name), b.read(name)) {
					m.Errorf("%s differs", name)
				}
			}
		},
		"passes with other observed inputs stand side by side": func(m team) {
			for _, content := range []string{"x", "y"} {
				if c := m.clone("cat undeclared", "").write("undeclared", content); content == "x" || trace.Available() {
					c.runs()
				}
			}
			m.clone("cat undeclared", "").write("undeclared", "x").hits()
			m.clone("cat undeclared", "").write("undeclared", "y").hits()
		},
		"a failure is not shared": func(m team) {
			m.clone("false", "").expect(Options{}, report.NonZeroExit)
			m.clone("false", "").expect(Options{}, report.NonZeroExit)
		},
		"a pass that failed here stays away": func(m team) {
			const flaky = `test -z "$HYPERFIXER_FLAKE"`
			m.clone(flaky, "").runs()
			c := m.with("HYPERFIXER_FLAKE=1").clone(flaky, "")
			c.expect(Options{NoCache: true}, report.NonZeroExit)
			c.expect(Options{}, report.NonZeroExit)
			c.expect(Options{}, report.NonZeroExit)
		},
		"dependents hit": func(m team) {
			const more = withOutputs + `}, {"name": "b", "cost": 2, "command": ["cat", "out/aa"], "inputs": ["in"], "dependsOn": ["a"]},
				{"name": "c", "cost": 2, "command": ["true"], "inputs": ["in"], "dependsOn": ["b"]`
			m.clone(build, more).runs()
			m.clone(build, more).hits()
		},
	} {
		t.Run(name, func(t *testing.T) { test(newTeam(t)) })
	}
}

func TestSharingALocalStore(t *testing.T) {
	testSharing(t, func(t *testing.T) team { return team{T: t, cacheDir: t.TempDir()} })
}

func TestSharingThroughBazelRemotesRules(t *testing.T) {
	testSharing(t, func(t *testing.T) team { return teamAt(t, serve(t, &remotetest.Server{})) })
}

func TestRequestsAreFew(t *testing.T) {
	server := &remotetest.Server{}
	m := teamAt(t, serve(t, server))
	asked := func(want ...string) {
		t.Helper()
		if got := server.Requests(); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	m.clone("echo hi", "").expect(Options{NoCache: true}, report.Passed)
	asked()
	m.with("HYPERFIXER_REMOTE_WRITE=").clone("echo hi", "").runs()
	asked("GET ac")
	m.with("HYPERFIXER_REMOTE_WRITE=").clone("echo hi", "").expect(Options{RemoteWrite: true}, report.Passed)
	asked("GET ac", "GET ac", "PUT ac")

	c := m.clone("echo hi", "")
	p, options := c.open(Options{})
	forecasts, err := p.Explain(t.Context(), options)
	if _, missing := os.Stat(string(p.out)); err != nil || forecasts[0].Action != report.WouldHit || missing == nil {
		t.Errorf("explain: %v, %v, %v", forecasts, err, missing)
	}
	asked("GET ac")
	c.hits()
	asked("GET ac")
	c.hits()
	asked()
}

func TestOnlySignedRecordsHitWithAKey(t *testing.T) {
	m := teamAt(t, serve(t, &remotetest.Server{}))
	signing := m.with("HYPERFIXER_REMOTE_KEY=first key")
	m.clone("true", "").runs()
	signing.clone("true", "").runs()
	signing.clone("true", "").hits()
	m.clone("true", "").hits()
	m.with("HYPERFIXER_REMOTE_KEY=second key").clone("true", "").runs("signed with another key")
}

func TestTheProxyIsTheRunsOwn(t *testing.T) {
	// The proxy answers itself, so the name, which is reserved, is never looked up.
	m := teamAt(t, "http://cache.invalid").with("http_proxy=" + serve(t, &remotetest.Server{}))
	m.clone("true", "").runs()
	m.clone("true", "").hits()
}
