package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/report"
)

// trustedFor is how long a verdict that no fingerprint fully covers goes unquestioned.
const trustedFor = 10 * time.Minute

// ErrNoVerdict is Last's error before the first run.
var ErrNoVerdict = errors.New("no verdict yet: run `hyperfixer run` first")

// Standing is the last verdict, and whether it still holds.
type Standing struct {
	Verdict *report.Verdict
	// Stale is set if the config or an input has changed since, or the verdict is
	// of a private copy.
	Stale bool
	// Aged is set if the verdict is old and covers a gate without inputs,
	// which may read things that the fingerprint does not.
	Aged bool
}

// Brief returns what `hyperfixer hint` says, with the first finding or with all.
func (s Standing) Brief(all bool) *report.Briefing {
	briefing := s.Verdict.Brief(all)
	if s.Stale {
		briefing.Withdraw(s.Verdict.Staleness())
	}
	return briefing
}

// ExitCode is the verdict's, except that a stale green verifies nothing.
func (s Standing) ExitCode() int { return s.Brief(false).ExitCode }

// Last reads the last verdict and checks it against the tree. It runs nothing
// and waits for nobody.
func (p *Project) Last(ctx context.Context) (Standing, error) {
	if c := p.callWatcher(); c != nil {
		defer c.hangUp()
		if last := c.ask(ctx, p, nil, nil); last != nil && last.Standing != nil {
			return *last.Standing, nil
		}
	}
	views := newViews(ctx, p, nil)
	verdict, err := p.lastVerdict()
	if err != nil {
		return Standing{}, err
	}
	standing := Standing{Verdict: verdict, Stale: verdict.PrivateCopy}
	if standing.Stale || verdict.InputsFingerprint == "" && !verdict.OK {
		return standing, nil
	}
	standing.Stale = views.current().isStale(verdict)
	standing.Aged = time.Since(verdict.GeneratedAt.Time) > trustedFor &&
		slices.ContainsFunc(verdict.Gates, func(r report.Result) bool { return r.Key == "" && r.Status != report.Skip })
	_ = views.save() // it only spares the next run some reading
	return standing, ctx.Err()
}

// isStale reports whether anything that the verdict covers has changed.
func (v *view) isStale(verdict *report.Verdict) bool {
	ran := make(map[string]*hashing.Digest, len(verdict.Gates))
	for _, result := range verdict.Gates {
		ran[result.Gate] = nil
	}
	now := v.fingerprintWith(verdict.ChangedOnly, ran)
	return now == "" || now != verdict.InputsFingerprint || !newSets(v.project).hold(v, verdict.Gates)
}

func (p *Project) lastVerdict() (*report.Verdict, error) {
	verdict, err := report.ReadIntact(p.out.join(report.FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoVerdict
	}
	return verdict, err
}

// Log opens a gate's full output from the last run, where it ran or was a cache hit.
func (p *Project) Log(gate string) (io.ReadCloser, error) {
	verdict, err := p.lastVerdict()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(verdict.Gates, func(r report.Result) bool { return r.Gate == gate })
	if i < 0 {
		if _, err := p.Config.Graph.Plan(graph.Filter{Only: []string{gate}}); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("gate %q is not in the last verdict: %s", gate, cmp.Or(verdict.Problem, "run it first"))
	}
	result := verdict.Gates[i]
	if result.Log == "" {
		return nil, fmt.Errorf("gate %q has no log: %s", gate, result.Note)
	}
	// The name alone is trusted: a verdict may have come from anywhere.
	file, err := openLog(filepath.Join(p.out.join(logsName), path.Base(result.Log)))
	if err != nil {
		return nil, fmt.Errorf("the log is gone, and the next run brings it back: %w", err)
	}
	return file, nil
}
