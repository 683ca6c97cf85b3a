package main

import "fmt"

// agedScenario compares the hit path after many edit-and-run cycles with that
// after one; the target leaves 5% for noise. The large tree is left out: its
// cycles take minutes, and its stat sweep would hide a slower store.
func agedScenario() scenario {
	return scenario{"aged", map[string]float64{"small": 0.95, "medium": 0.95}, measureAged}
}

func measureAged(l *lab, t tree) ([]comparison, error) {
	var comparisons []comparison
	for _, style := range l.inputs {
		aged := l.hyperfixer(t, style)
		young := l.hyperfixerWith(t, "run", style.configFile(), aged.state+"-young")
		if err := age(aged, young, l.cycles); err != nil {
			return nil, err
		}
		summaries, err := interleave(l.warmups, l.runs, aged.hit, young.hit)
		if err != nil {
			return nil, err
		}
		against := fmt.Sprintf("1 cycle, not %d", l.cycles)
		comparisons = append(comparisons, comparison{style, summaries[0], against, summaries[1]})
	}
	return comparisons, nil
}

// age takes one state through every cycle and the other through the last alone,
// so that both end on the same tree.
func age(aged, young tool, cycles int) error {
	if err := aged.prime(); err != nil {
		return err
	}
	for cycle := range cycles {
		if cycle == cycles-1 {
			if err := young.prime(); err != nil {
				return err
			}
		}
		if _, err := editAndRun(aged, cycle)(); err != nil {
			return fmt.Errorf("cycle %d: %w", cycle+1, err)
		}
	}
	_, err := young.run(1)
	return err
}
