// Package remote shares records and their blobs through a server that speaks
// Bazel's HTTP cache protocol. Nothing that the server sends is believed before
// it is checked, and a run waits for the server only so long.
package remote

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"
)

const (
	// Enough for a wide wave to take a round trip or two, and within nginx's default of 512.
	readConnections  = 128
	writeConnections = 64
)

var (
	// ErrMiss is returned for a blob that the server no longer has.
	ErrMiss = errors.New("not on the server")

	errSlow = errors.New("the server is too slow, and is not waited for any longer")
)

// Options says how to reach a server.
type Options struct {
	// URL has no credentials.
	URL *url.URL
	// Authorization is that header's value, or "".
	Authorization string
	// Secret, if set, signs what is written and must have signed what is read.
	Secret []byte
	// Proxy chooses the proxy for a URL. If it is nil, none is used.
	Proxy func(*url.URL) (*url.URL, error)
}

// Client is one run's use of a server. Its methods are safe for concurrent use,
// and its errors hold no credentials and no text of the server's.
type Client struct {
	options       Options
	transport     *http.Transport
	patience      patience
	reads, writes lane
	// Few at a time may pack blobs or read a large bundle, which bounds memory.
	packing, largeBundles slots
	// sawBadPack ends our belief that a pack which exists need not be sent.
	sawBadPack atomic.Bool
}

// lane is the requests of one purpose, which are given up together.
type lane struct {
	ctx         context.Context
	stop        context.CancelCauseFunc
	connections slots
	allowance   time.Duration
	requests    int // guarded by the patience
}

type slots chan struct{}

func (s slots) take() { s <- struct{}{} }
func (s slots) free() { <-s }

// New returns a client that lasts until ctx ends or it is closed. It does no I/O.
func New(ctx context.Context, options Options) *Client {
	c := &Client{
		options: options,
		transport: &http.Transport{
			ForceAttemptHTTP2: true, DisableCompression: true, MaxResponseHeaderBytes: 64 << 10,
			MaxIdleConnsPerHost: readConnections + writeConnections,
		},
		reads:   lane{connections: make(slots, readConnections), allowance: allowance - uploadReserve},
		writes:  lane{connections: make(slots, writeConnections), allowance: allowance},
		packing: make(slots, 2), largeBundles: make(slots, 4),
	}
	if options.Proxy != nil {
		c.transport.Proxy = func(r *http.Request) (*url.URL, error) { return options.Proxy(r.URL) }
	}
	c.reads.ctx, c.reads.stop = context.WithCancelCause(ctx)
	c.writes.ctx, c.writes.stop = context.WithCancelCause(ctx)
	return c
}

// Close ends all requests.
func (c *Client) Close() {
	c.reads.stop(nil)
	c.writes.stop(nil)
	c.transport.CloseIdleConnections()
}

// AwaitReads calls wait, which waits for calls of Fetch and Download. They fail
// if the server keeps it waiting for too long.
func (c *Client) AwaitReads(wait func()) { c.await(&c.reads, wait) }

// AwaitWrites is AwaitReads for calls of Publish.
func (c *Client) AwaitWrites(wait func()) { c.await(&c.writes, wait) }

func (c *Client) await(l *lane, wait func()) {
	c.patience.update(func() { c.patience.awaited = l })
	defer c.patience.update(func() { c.patience.awaited = nil })
	wait()
}

// Credit pays back waiting with the time that a hit has saved.
func (c *Client) Credit(saved time.Duration) { c.patience.charge(-max(0, saved)) }

// request is one exchange with the server.
type request struct {
	method, path string
	body         *io.SectionReader
	// read takes the body of a success.
	read func(io.Reader) error
}

// do goes to the transport itself, which follows no redirect.
func (c *Client) do(l *lane, r request) error {
	l.connections.take()
	defer l.connections.free()
	if err := context.Cause(l.ctx); err != nil {
		return err
	}
	c.patience.update(func() { l.requests++ })
	defer c.patience.update(func() { l.requests-- })
	err := c.exchange(l, r)
	if err != nil && l.ctx.Err() != nil {
		return context.Cause(l.ctx)
	}
	return err
}

func (c *Client) exchange(l *lane, r request) error {
	req, err := http.NewRequestWithContext(l.ctx, r.method, c.options.URL.JoinPath(r.path).String(), nil)
	if err != nil {
		return err
	}
	req.Header.Set("User-Agent", "hyperfixer")
	if c.options.Authorization != "" {
		req.Header.Set("Authorization", c.options.Authorization)
	}
	if r.body != nil {
		req.Header.Set("Content-Type", "application/octet-stream")
		req.Header["Idempotency-Key"] = nil // lets the transport retry if an idle connection was closed
		req.GetBody = func() (io.ReadCloser, error) {
			return io.NopCloser(io.TeeReader(io.NewSectionReader(r.body.Outer()), &c.patience)), nil
		}
		req.Body, _ = req.GetBody()
		req.ContentLength = r.body.Size()
	}
	response, err := c.transport.RoundTrip(req)
	if err != nil {
		return withoutQuotes(err)
	}
	defer response.Body.Close()
	code := response.StatusCode
	if code/100 == 2 && r.read != nil {
		return r.read(answer{response.Body})
	}
	_, _ = io.CopyN(io.Discard, response.Body, 4<<10) // so that the connection can be used again
	if code/100 == 2 {
		return nil
	} else if code == http.StatusNotFound && r.body == nil {
		return ErrMiss
	}
	err = fmt.Errorf("%s was answered with %d %s", r.method, code, http.StatusText(code))
	if code/100 == 3 {
		err = fmt.Errorf("%w, and redirects are not followed", err)
	} else if code == http.StatusUnauthorized {
		if c.options.Authorization == "" {
			err = fmt.Errorf("%w; credentials are sent only to a URL from the environment", err)
		}
		l.stop(err) // more tries could lock the account
	}
	return err
}

// answer is a response's body, with errors that are fit to show.
type answer struct{ io.Reader }

func (a answer) Read(data []byte) (int, error) {
	n, err := a.Reader.Read(data)
	if err != nil && !errors.Is(err, io.EOF) {
		err = withoutQuotes(err)
	}
	return n, err
}

// withoutQuotes keeps only errors that cannot quote the server, which could echo the credentials.
func withoutQuotes(err error) error {
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return cause
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("the server's certificate is not trusted, or is for another name")
	}
	return errors.New("the exchange broke off, or was not valid HTTP")
}
