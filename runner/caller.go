package runner

import (
	"context"
	"encoding/json"
	"net"
	"time"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/filelock"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/wire"
)

// call is a conversation with the checkout's watcher.
type call struct{ conn net.Conn }

// callWatcher returns nil if there is no watcher.
func (p *Project) callWatcher() *call {
	if p.resident != nil {
		return nil
	}
	conn, err := wire.Dial(p.out.join(watchName), firstPatience)
	if err != nil {
		return nil
	}
	return &call{conn}
}

func (c *call) hangUp() { _ = c.conn.Close() }

// ask returns the watcher's last message, or nil if it has fallen silent.
func (c *call) ask(ctx context.Context, p *Project, options *Options, onEvent func(Event)) *message {
	req := request{Circumstances: wire.Circumstances(), Location: p.at, Config: hashing.Sum(p.Config.Source), CacheDir: p.cacheDir, Options: options}
	if options != nil {
		for _, entry := range options.Env {
			req.Env = append(req.Env, []byte(entry))
		}
	}
	_ = c.conn.SetWriteDeadline(time.Now().Add(firstPatience))
	if json.NewEncoder(c.conn).Encode(req) != nil {
		return nil
	}
	_ = c.conn.SetWriteDeadline(time.Time{})
	// Any further byte interrupts the run.
	defer context.AfterFunc(ctx, func() { _, _ = c.conn.Write([]byte{'!'}) })()
	messages := json.NewDecoder(c.conn)
	for patience := firstPatience; ; patience = laterPatience {
		var m message
		if _ = c.conn.SetReadDeadline(time.Now().Add(patience)); messages.Decode(&m) != nil {
			return nil
		}
		if m.StoodAside || m.Standing != nil || m.Verdict != nil {
			return &m
		}
		if event := m.event(p.Config.Graph); event != nil {
			onEvent(event)
		}
	}
}

// throughWatcher has the watcher do the run, or else does it here.
func (r *run) throughWatcher(ctx context.Context, c *call) *report.Verdict {
	defer c.hangUp()
	switch last := c.ask(ctx, r.project, &r.Options, r.emit); {
	case last == nil:
		c.hangUp()
		// A stopped watcher never gives the lock up. If it wakes, the run that it
		// held it for has lost its caller, and can only end red.
		out := r.project.out
		if owner := filelock.Owner(out.join(lockName)); owner != 0 && owner == filelock.Owner(out.join(watchName+".lock")) {
			return r.verifyAndRecord(ctx)
		}
		r.Wait = true // it may be in the middle of something, and must not get us refused
	case last.Verdict != nil:
		for i := 0; last.Unannounced && i < len(last.Verdict.Gates); i++ {
			r.emit(Finished{last.Verdict.Gates[i]})
		}
		return last.Verdict
	}
	return r.lockAndVerify(ctx)
}
