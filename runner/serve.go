package runner

import (
	"bufio"
	"context"
	"encoding/json"
	"maps"
	"net"
	"sync"
	"time"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// accept serves callers until the listener is closed.
func (w *watcher) accept(ctx context.Context) {
	for {
		conn, err := w.listener.Accept()
		if err != nil {
			return
		}
		w.work.Go(func() {
			defer conn.Close()
			defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
			w.warn(guard(func() { w.serve(ctx, conn) }))
		})
	}
}

func (w *watcher) serve(ctx context.Context, conn net.Conn) {
	reader := bufio.NewReader(conn)
	line, err := reader.ReadBytes('\n')
	reply := &replier{conn: conn}
	if err != nil || !reply.send(message{}) { // the caller has stopped waiting
		return
	}
	stopBeating := sync.OnceFunc(reply.keepAlive())
	defer stopBeating()
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	hungUp := make(chan struct{})
	go func() {
		for _, err := reader.ReadByte(); ; _, err = reader.ReadByte() {
			if interrupt(); err != nil {
				close(hungUp)
				return
			}
		}
	}()

	var req request
	understood := json.Unmarshal(line, &req) == nil
	p, options := w.projectFor(&req)
	alike := understood && p != nil && req.Circumstances != "" && req.Circumstances == w.circumstances
	if understood && req.Options == nil {
		last := message{StoodAside: true}
		if alike {
			if standing, err := p.Last(ctx); err == nil {
				last = message{Standing: &standing}
			}
		}
		reply.send(last)
		return
	}
	defer w.giveWay()()
	leave := sync.OnceFunc(w.enter(ctx))
	defer leave()
	w.flights.reconcile(ctx, p, options)
	// What is pushed is worth a sweep.
	if !alike || options.Rev != "" {
		w.flights.await(ctx)
		stopBeating()
		leave()
		reply.send(message{StoodAside: true})
		<-hungUp
		return
	}
	reply.quiet = !options.Changed && options.Since == ""
	options.OnEvent = reply.event
	verdict := p.Run(ctx, options)
	if w.ctx.Err() == nil { // if the watcher is what is ending, the caller starts over by itself
		reply.send(message{Verdict: verdict, Unannounced: reply.quiet})
	}
}

// enter waits for the runs of callers that have gone. With no watcher, their
// lock would have gone with them, so it must not get this one refused.
func (w *watcher) enter(ctx context.Context) (leave func()) {
	ended := make(chan struct{})
	w.mu.Lock()
	earlier := maps.Clone(w.served)
	w.served[ctx] = ended
	w.mu.Unlock()
	for caller, ended := range earlier {
		if caller.Err() != nil {
			<-ended
		}
	}
	return func() {
		close(ended)
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.served, ctx)
	}
}

// projectFor returns the caller's project, or nil unless it is the one that is watched.
func (w *watcher) projectFor(req *request) (*Project, Options) {
	var options Options
	if req.Options != nil {
		options = *req.Options
	}
	options.Env = make([]string, len(req.Env))
	for i, entry := range req.Env {
		options.Env[i] = string(entry)
	}
	p, err := LoadFor(req.Location, options)
	if err != nil || !w.adopt(p) || p.cacheDir != req.CacheDir || hashing.Sum(p.Config.Source) != req.Config {
		return nil, options
	}
	return p, options
}

// replier writes a caller's messages.
type replier struct {
	conn net.Conn
	mu   sync.Mutex
	// quiet holds results back until a command starts. If none does, the verdict has them all.
	quiet bool
	held  []message
}

func (r *replier) send(m message) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return json.NewEncoder(r.conn).Encode(m) == nil
}

func (r *replier) event(event Event) {
	m := messageOf(event)
	if r.quiet && m.Finished != nil {
		r.held = append(r.held, m)
		return
	}
	if r.quiet && m.Started != nil {
		r.quiet = false
		for _, held := range r.held {
			r.send(held)
		}
	}
	r.send(m)
}

// keepAlive tells the caller now and then that the watcher lives, until stop is called.
func (r *replier) keepAlive() (stop func()) {
	ticker, done := time.NewTicker(beatEvery), make(chan struct{})
	go func() {
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				if !r.send(message{}) {
					return
				}
			case <-done:
				return
			}
		}
	}()
	return func() { close(done) }
}
