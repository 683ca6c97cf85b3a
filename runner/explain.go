package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hyperfixer/hyperfixer/report"
)

// errNotYetBuilt marks a gate whose key waits for outputs that only a run can make.
var errNotYetBuilt = errors.New("its outputs are not known until it runs")

// Explain says what a run with these options would do if every gate passed. It
// runs nothing, records nothing and waits for nobody.
func (p *Project) Explain(ctx context.Context, options Options) ([]report.Forecast, error) {
	return p.newRun(options).explain(ctx)
}

func (r *run) explain(ctx context.Context) ([]report.Forecast, error) {
	plan, err := r.start(ctx)
	defer func() { _ = r.cache.abandon() }()
	if err != nil {
		return nil, err
	}
	r.decide, r.sets.readOnly = r.foresee, true
	var forecasts []report.Forecast
	for _, t := range r.schedule(ctx, plan) {
		if t.forecast.Gate == "" { // it was settled before the cache was asked
			t.forecast = report.Forecast{Gate: t.Gate.Name, Action: report.WouldSkip, Reasons: []string{t.result.Note}}
			if t.result.WentWrong() {
				t.forecast.Action = report.WouldErr
			}
		}
		forecasts = append(forecasts, t.forecast)
	}
	return forecasts, ctx.Err()
}

// foresee settles a task as passed, in place of recalling or running it.
func (r *run) foresee(ctx context.Context, t *task) {
	if t.settled() {
		return
	}
	t.result = *outcome(t.Gate, report.Passed, "")
	t.forecast = report.Forecast{Gate: t.Gate.Name, Action: report.WouldRun}
	waitsFor := slices.IndexFunc(t.needs, func(need *task) bool { return errors.Is(need.uncacheable, errNotYetBuilt) })
	switch {
	case waitsFor >= 0 && t.Gate.Inputs != nil:
		t.forecast.Action, t.uncacheable = report.MayRun, errNotYetBuilt
		t.forecast.Reasons = []string{fmt.Sprintf("it depends on what %s makes", t.needs[waitsFor].Gate.Name)}
		return
	case t.uncacheable != nil:
		t.forecast.Reasons = []string{"never cached: " + t.uncacheable.Error()}
	default:
		t.forecast.Key = t.key.String()
		found, obstacle := r.cache.lookUp(ctx, t)
		if found != nil {
			t.forecast.Action, t.final = report.WouldHit, t.passKey(found.observed)
			t.forecast.Undeclared = r.cache.undeclared(ctx, t, found.set)
			if t.yield(found.product()); found.restoration != nil {
				t.forecast.Reasons = []string{"its outputs would be restored"}
			}
			return
		}
		if errors.Is(obstacle, errAsked) {
			t.result = report.Result{}
			return
		}
		t.forecast.Reasons = r.cache.differences(ctx, t, obstacle)
		t.forecast.Undeclared = r.cache.undeclared(ctx, t, t.lastSet)
	}
	if t.Gate.Outputs != nil {
		t.uncacheable = errNotYetBuilt
	}
}
