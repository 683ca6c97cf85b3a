package runner

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/hyperfixer/hyperfixer/cas"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/outputs"
)

// hit is a stored pass that stands for a task.
type hit struct {
	*pass
	observed
	restoration *outputs.Restoration // nil if the outputs are in place
}

// recall settles the task if the cache holds a pass for it, and otherwise says why not.
func (c *cache) recall(ctx context.Context, t *task) {
	if c.run.NoCache || t.settled() || t.uncacheable != nil {
		return
	}
	found, err := c.lookUp(ctx, t)
	if errors.Is(err, errAsked) {
		return
	}
	if c.run.VerifyCache {
		if t.retry(found != nil); t.retried {
			return
		}
	}
	if found != nil {
		if err = c.replay(ctx, t, found); err == nil {
			return
		}
	}
	t.why = summarize(c.differences(ctx, t, err))
}

// lookUp commits nothing. If it finds a pass that cannot stand, the error says why.
// On a miss it may ask the server, and then returns errAsked.
func (c *cache) lookUp(ctx context.Context, t *task) (*hit, error) {
	p, seen := c.match(ctx, t)
	switch {
	case p == nil && c.narrow(ctx, t):
		return &hit{pass: &pass{}, observed: t.passed.observed}, nil
	case p == nil && c.server.ask(ctx, t):
		return nil, errAsked
	case p == nil:
		return nil, nil
	case p.DurationMs > t.Gate.Timeout.Milliseconds():
		return nil, fmt.Errorf("its pass took %dms, longer than timeoutMs", p.DurationMs)
	case t.Gate.Outputs == nil:
		return &hit{pass: p, observed: seen}, nil
	case p.Outputs == 0:
		return nil, nil
	}
	site := t.site(t.view)
	if err := site.Tree.Doubt(); err != nil {
		return nil, err
	}
	if hashing.Sum(outputs.Encode(site.Tree)) == p.blob(p.Outputs) {
		return &hit{pass: p, observed: seen}, nil
	}
	listing, err := c.readBlob(ctx, p.blob(p.Outputs))
	if err != nil {
		return nil, err
	}
	restoration, err := site.Plan(listing)
	if err != nil {
		return nil, err
	}
	return &hit{p, seen, restoration}, nil
}

// replay makes it as if the task had just run and passed.
func (c *cache) replay(ctx context.Context, t *task, h *hit) error {
	result := outcome(t.Gate, report.CacheHit, "")
	var err error
	if result.Log, err = c.restoreLog(ctx, t, h.pass); errors.Is(err, cas.ErrMiss) {
		c.trouble(ctx, err)
		return err
	}
	c.run.warn(err)
	if h.restoration != nil {
		defer c.run.views.expire()
		if err := c.restore(ctx, t, h); err != nil {
			return fmt.Errorf("its outputs could not be restored: %w", err)
		}
		result.Note = "cache hit, outputs restored"
	}
	result.Cached, result.Key, result.ExitCode = true, t.key.String(), new(0)
	result.Findings, result.FindingsTotal, result.OutputTail = h.Findings, h.FindingsTotal, h.OutputTail
	if h.Log > 0 || h.Findings != nil {
		_, restore := t.env.marks()
		rewriteTexts(result, restore)
	}
	h.stamp(result)
	t.result, t.final = *result, t.passKey(h.observed)
	t.yield(h.product())
	return nil
}

func (p *pass) product() hashing.Digest {
	if p.Outputs == 0 || p.LeadsOut {
		return hashing.Digest{}
	}
	return p.blob(p.Outputs)
}

func (c *cache) restoreLog(ctx context.Context, t *task, p *pass) (string, error) {
	logs := c.run.logs
	if p.Log == 0 {
		return logs.create(t.Gate.Name).close()
	}
	stem := storedLogStem(t.Gate.Name, p.blob(p.Log))
	if name, found := logs.sealed()[stem]; found {
		return logs.display(name), nil
	}
	log := logs.create(t.Gate.Name)
	_, restore := t.env.marks()
	sum := newLogSum()
	w := restore.Writer(io.MultiWriter(log, sum))
	if err := errors.Join(c.cas.ReadBlob(ctx, p.blob(p.Log), w), w.Flush()); err != nil {
		log.discard()
		return "", err
	}
	shown, err := log.close()
	if err != nil {
		return "", err
	}
	return logs.seal(shown, sealedName(stem, sum)), nil
}
