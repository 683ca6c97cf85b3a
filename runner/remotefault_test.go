//go:build unix

package runner

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/cas/remote"
	"github.com/hyperfixer/hyperfixer/cas/remote/remotetest"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/report"
)

func TestABadServerCostsOneWarning(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	stream := func(size int, pause time.Duration) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			for ; r.Context().Err() == nil; time.Sleep(pause) {
				_, _ = w.Write(make([]byte, size))
				w.(http.Flusher).Flush()
			}
		}
	}
	elsewhere := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		warning string
	}{
		"hangs":     {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "too slow"},
		"drips":     {stream(1, 20*time.Millisecond), "too slow"},
		"endless":   {stream(1<<20, 0), "remote cache"},
		"garbage":   {func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") }, "malformed"},
		"hangs up":  {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "remote cache"},
		"redirects": {http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP, "307"},
		"401":       {status(http.StatusUnauthorized), "401"},
		"500":       {status(http.StatusInternalServerError), "500"},
		"dead":      {nil, "refused"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(test.handler)
			defer server.Close()
			if test.handler == nil {
				server.Close()
			}
			teamAt(t, server.URL).clone("true", `}, {"name": "b", "cost": 2, "command": ["true"], "inputs": ["in"]`).runs(test.warning).hits()
		})
	}
}

func TestWrongContentIsAMissThatAWriterRepairs(t *testing.T) {
	server := &remotetest.Server{}
	m := teamAt(t, serve(t, server))
	const steady = "mkdir -p out; seq 900000 >out/large"
	m.clone(steady, withOutputs).runs()
	for kind, warning := range map[string]string{"cas/": "blob", "ac/": "damaged"} {
		server.Edit(func(files map[string][]byte) {
			for name, data := range files {
				if strings.HasPrefix(name, kind) {
					data[len(data)-9] ^= 1
				}
			}
		})
		m.clone(steady, withOutputs).runs(warning)
		m.clone(steady, withOutputs).hits()
	}
}

func TestARecordUnderAnotherKeyIsAMiss(t *testing.T) {
	server := &remotetest.Server{}
	m := teamAt(t, serve(t, server))
	m.clone("true", "").runs().write("in", "two").runs()
	server.Edit(func(files map[string][]byte) {
		names := slices.Collect(maps.Keys(files))
		files[names[0]], files[names[1]] = files[names[1]], files[names[0]]
	})
	m.clone("true", "").runs("another key")
}

// forge publishes a well-formed pass for the clone's gate, with one blob, which may be its set.
func forge(c *clone, address, data string, content []byte, isSet bool) {
	p, options := c.open(Options{})
	r := p.newRun(options)
	plan, err := r.start(c.Context())
	check(c, err)
	t := newTasks(plan)[0]
	r.prepare(r.views.current(), t)

	store := cas.New(c.TempDir(), 0)
	defer store.Close()
	blob, err := store.PutBlob(bytes.NewReader(content))
	check(c, err)
	empty, err := store.PutBlob(bytes.NewReader(nil))
	check(c, err)
	v := variant{thoroughness: complete, pass: t.passKey(observed{})}
	if isSet {
		v.set = blob
	}
	parsed, err := url.Parse(address + "/")
	check(c, err)
	client := remote.New(c.Context(), remote.Options{URL: parsed})
	defer client.Close()
	check(c, client.Publish(t.key, remote.Upload{Label: v.appendTo(nil), Data: []byte(data), Blobs: []hashing.Digest{blob, empty}}, store))
}

func TestAForgedListingWritesNothingOutsideTheOutputs(t *testing.T) {
	entry := func(mode os.FileMode, path, target string) []byte {
		digest := hashing.Sum(nil)
		data := append([]byte{byte(mode), byte(mode >> 8), byte(mode >> 16), byte(mode >> 24)}, digest[:]...)
		return hashing.AppendText(hashing.AppendText(data, path), target)
	}
	for i, listing := range [][]byte{
		entry(0o644, "out/planted", ""), // the control
		entry(0o644, "planted", ""),
		entry(0o644, "../planted", ""),
		entry(0o644, "out/../planted", ""),
		append(entry(os.ModeSymlink, "out/link", ".."), entry(0o644, "out/link/planted", "")...),
	} {
		address := serve(t, &remotetest.Server{})
		c := teamAt(t, address).clone("true", withOutputs)
		if forge(c, address, `{"outputs": 1}`, listing, false); i == 0 {
			c.hits().read("out/planted")
			continue
		}
		c.runs()
		for _, dir := range []string{c.root, filepath.Dir(c.root)} {
			if _, err := os.Lstat(filepath.Join(dir, "planted")); err == nil {
				t.Errorf("listing %d wrote into %s", i, dir)
			}
		}
	}
}

func TestAForgedSetMakesUsReadNothingHugeOrSpecial(t *testing.T) {
	for _, test := range [][3]string{{".", "huge", "MiB"}, {"/proc/self", "status", "/proc"}, {"kernel", "status", "kernel"}, {".", "kernel/status", "malformed"}, {".", "fifo", ""}} {
		address := serve(t, &remotetest.Server{})
		c := teamAt(t, address).clone("true", "").write("huge", "")
		check(t, os.Truncate(filepath.Join(c.root, "huge"), 1<<30))
		check(t, os.Symlink("/proc", filepath.Join(c.root, "kernel")))
		check(t, syscall.Mkfifo(filepath.Join(c.root, "fifo"), 0o666)) // to open it would hang
		chunk := hashing.AppendText(append(hashing.AppendText(nil, test[0]), 'e'), test[1])
		forge(c, address, `{}`, hashing.AppendText(nil, string(chunk)), true)
		c.runs(strings.Fields(test[2])...)
	}
}

func TestAForgedLogCannotCallUpASecret(t *testing.T) {
	address := serve(t, &remotetest.Server{})
	c := teamAt(t, address).with("NPM_TOKEN=very-secret-value").clone("true", "")
	forge(c, address, `{"log": 1}`, []byte("\x00{$NPM_TOKEN}"), false)
	if log := c.read(c.expect(Options{}, report.CacheHit).Gates[0].Log); string(log) != "***" {
		t.Errorf("got %q", log)
	}
}
