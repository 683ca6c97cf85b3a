package remote

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/cas/remote/remotetest"
	"github.com/hyperfixer/hyperfixer/hashing"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func clientOf(t *testing.T, server *httptest.Server) *Client {
	address, err := url.Parse(server.URL + "/prefix")
	check(t, err)
	c := New(t.Context(), Options{URL: address})
	t.Cleanup(server.Close)
	t.Cleanup(c.Close)
	return c
}

func TestBlobsOfAnySizeComeBackInOrder(t *testing.T) {
	c := clientOf(t, httptest.NewServer(&remotetest.Server{}))
	source := rand.NewChaCha8([32]byte{1})
	random := rand.New(source)
	sizes := []int{0, 1, 4000, blockSize, maxInline, packSize - 1, packSize, 3 * packSize}
	for round := range 12 {
		from, to := cas.New(t.TempDir(), 0), cas.New(t.TempDir(), 0)
		key, upload := hashing.Digest{}, Upload{Label: []byte{byte(round)}, Data: []byte("data")}
		for range 1 + random.IntN(6) {
			content := make([]byte, sizes[random.IntN(len(sizes))])
			_, _ = source.Read(content)
			blob, err := from.PutBlob(bytes.NewReader(content))
			check(t, err)
			upload.Blobs = append(upload.Blobs, blob)
		}
		upload.Lead = upload.Blobs[random.IntN(len(upload.Blobs))]
		check(t, c.Publish(key, upload, from))
		entries, err := c.Fetch(key)
		if err != nil || len(entries) != min(round+1, maxEntries) || !bytes.Equal(entries[0].Label, upload.Label) {
			t.Fatalf("round %d: %d entries, %v", round, len(entries), err)
		}
		check(t, c.Download(&entries[0], to, func(b hashing.Digest) bool { return b == upload.Lead }))
		check(t, c.Download(&entries[0], to, func(b hashing.Digest) bool { return b != upload.Lead }))
		for i, blob := range upload.Blobs {
			var content bytes.Buffer
			if check(t, to.ReadBlob(t.Context(), blob, &content)); entries[0].Blobs[i] != (Blob{blob, int64(content.Len())}) {
				t.Errorf("round %d: blob %d is %v", round, i, entries[0].Blobs[i])
			}
		}
		check(t, errors.Join(from.Close(), to.Close()))
	}
}

func TestHTTP2IsUsedWhereOffered(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor != 2 {
			t.Error(r.Proto)
		}
		http.NotFound(w, r)
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	c := clientOf(t, server)
	c.transport.TLSClientConfig = server.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
	_, err := c.Fetch(hashing.Digest{})
	check(t, err)
}

// The clock is synctest's, so these times are exact.
func TestPatienceEndsWithProgress(t *testing.T) {
	for name, test := range map[string]struct {
		perTick     int
		least, most time.Duration
	}{
		"silent":  {0, time.Second, 2 * time.Second},
		"drips":   {1000, time.Second, 2 * time.Second},
		"healthy": {20_000, 2 * time.Minute, 2 * time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			c, started := New(t.Context(), Options{}), time.Now()
			defer c.Close()
			for _, l := range []*lane{&c.reads, &c.writes} {
				c.await(l, func() {
					c.patience.update(func() { l.requests++ })
					for tick := 0; tick < 6000 && l.ctx.Err() == nil; tick++ {
						_, _ = c.patience.Write(make([]byte, test.perTick))
						time.Sleep(10 * time.Millisecond)
					}
				})
			}
			if waited := time.Since(started); waited < test.least || waited > test.most {
				t.Errorf("%s: waited %v", name, waited)
			}
		})
	}
}

func FuzzDecodeBundle(f *testing.F) {
	var key hashing.Digest
	entry := Entry{
		Label: []byte("label"), Data: []byte("{}"), Blobs: []Blob{{Size: 1}, {Size: 900}},
		packs: []pack{{members: []int{1}, size: 500}, {members: []int{0}, inline: []byte("x")}},
	}
	f.Add([]byte(message{}.bytes(1, entry.encode())))
	f.Add(encodeBundle(key, []Entry{entry}, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		if entries, _ := decodeBundle(key, data, []byte("secret")); entries != nil {
			t.Fatal("a signature was forged")
		}
		// With a true checksum, the data reaches the decoder of payloads.
		checksum, _ := seal(key, data, nil)
		entries, err := decodeBundle(key, message{}.bytes(5, message{}.bytes(1, data).bytes(2, checksum)), nil)
		if err != nil {
			return
		}
		encoded := encodeBundle(key, entries, nil)
		again, err := decodeBundle(key, encoded, nil)
		if err != nil || !slices.Equal(encoded, encodeBundle(key, again, nil)) {
			t.Fatalf("it does not survive encoding: %v", err)
		}
	})
}
