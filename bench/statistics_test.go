package main

import (
	"errors"
	"slices"
	"testing"
	"time"
)

func TestSummarize(t *testing.T) {
	samples := []sample{{Elapsed: 900, PeakBytes: 1}, {Elapsed: 10, PeakBytes: 7}, {Elapsed: 30}, {Elapsed: 20}}
	for count, want := range map[int]summary{1: {900, 1}, 3: {30, 7}, 4: {25, 7}} {
		if got := summarize(samples[:count]...); got != want {
			t.Errorf("%d samples: got %v, want %v", count, got, want)
		}
	}
}

func TestInterleaveRotatesAndDropsWarmups(t *testing.T) {
	var order string
	named := func(name string) trial {
		return func() (sample, error) {
			order += name
			return sample{Elapsed: time.Duration(10 * len(order))}, nil
		}
	}
	got, err := interleave(1, 2, named("a"), named("b"))
	if want := []summary{{median: 45}, {median: 45}}; err != nil || order != "abbaab" || !slices.Equal(got, want) {
		t.Errorf("got %v, %v in the order %s; want %v in the order abbaab", got, err, order, want)
	}
}

func TestInterleaveFailsWithATrial(t *testing.T) {
	wrong := errors.New("a miss")
	if _, err := interleave(1, 1, func() (sample, error) { return sample{}, wrong }); !errors.Is(err, wrong) {
		t.Errorf("got %v, want %v", err, wrong)
	}
}

func TestOutcome(t *testing.T) {
	for ours, want := range map[summary]string{
		{50, megabyte}:    "met",
		{51, megabyte}:    "MISSED speed",
		{50, memoryLimit}: "MISSED memory",
	} {
		r := row{target: 2, comparison: comparison{ours: ours, baseline: summary{median: 100}}}
		if got := r.outcome(); got != want {
			t.Errorf("%v: got %q, want %q", ours, got, want)
		}
	}
}
