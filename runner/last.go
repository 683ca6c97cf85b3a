package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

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
	// Stale is set if the config or an input has changed since.
	Stale bool
	// Aged is set if the verdict is old and covers a gate without inputs,
	// which may read things that the fingerprint does not.
	Aged bool
}

// ExitCode is the verdict's, except that a stale green verifies nothing.
func (s Standing) ExitCode() int {
	if s.Stale && s.Verdict.OK {
		return report.ExitSetup
	}
	return s.Verdict.ExitCode
}

// Last reads the last verdict and checks it against the tree. It runs nothing
// and waits for nobody.
func (p *Project) Last(ctx context.Context) (Standing, error) {
	views := newViews(ctx, p, nil)
	verdict, err := report.Read(p.out.join(report.FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return Standing{}, ErrNoVerdict
	} else if err != nil {
		return Standing{}, fmt.Errorf("cannot read the last verdict: %w", err)
	}
	standing := Standing{Verdict: verdict}
	if verdict.InputsFingerprint == "" && !verdict.OK {
		return standing, nil
	}
	ran := make(map[string]*hashing.Digest, len(verdict.Gates))
	for _, result := range verdict.Gates {
		ran[result.Gate] = nil
	}
	standing.Stale = views.current().fingerprintWith(verdict.ChangedOnly, ran) != verdict.InputsFingerprint
	standing.Aged = time.Since(verdict.GeneratedAt.Time) > trustedFor &&
		slices.ContainsFunc(verdict.Gates, func(r report.Result) bool { return r.Key == "" && r.Status != report.Skip })
	_ = views.save() // it only spares the next run some reading
	return standing, ctx.Err()
}
