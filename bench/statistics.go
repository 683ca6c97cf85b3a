package main

import (
	"slices"
	"time"
)

// summary is what many samples of one command come to.
type summary struct {
	median    time.Duration
	peakBytes int64 // the largest of any run
}

// interleave runs the trials in turn, so that drift in the machine's speed
// falls on all alike, and starts each round with the next one.
func interleave(warmups, runs int, trials ...trial) ([]summary, error) {
	samples := make([][]sample, len(trials))
	for round := range warmups + runs {
		for turn := range trials {
			i := (round + turn) % len(trials)
			s, err := trials[i]()
			if err != nil {
				return nil, err
			}
			if round >= warmups {
				samples[i] = append(samples[i], s)
			}
		}
	}
	var summaries []summary
	for _, ofTrial := range samples {
		summaries = append(summaries, summarize(ofTrial...))
	}
	return summaries, nil
}

// summarize needs at least one sample.
func summarize(samples ...sample) summary {
	var times []time.Duration
	var peak int64
	for _, s := range samples {
		times = append(times, s.Elapsed)
		peak = max(peak, s.PeakBytes)
	}
	slices.Sort(times)
	return summary{(times[(len(times)-1)/2] + times[len(times)/2]) / 2, peak}
}
