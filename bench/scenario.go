package main

// scenario is one claim about speed or memory. To add one, write a
// scenario_NAME.go and list it in scenarios.
type scenario struct {
	name string
	// targets holds, for each size that it runs on, how many times faster than
	// the baseline we must be; 0 where only memory counts.
	targets map[string]float64
	measure func(*lab, tree) ([]comparison, error)
}

func scenarios() []scenario {
	return []scenario{unchangedScenario(), hintScenario(), editScenario(), cloneScenario(), agedScenario(), outputScenario()}
}

// trial prepares, times and checks one run.
type trial func() (sample, error)

// comparison is our figures in one input style beside a baseline's, if there is one.
type comparison struct {
	inputs   inputStyle
	ours     summary
	against  string
	baseline summary
}

// rows measures the scenario, starting from the committed tree.
func (s scenario) rows(l *lab, t tree) ([]row, error) {
	if err := t.restore(); err != nil {
		return nil, err
	}
	comparisons, err := s.measure(l, t)
	if err != nil {
		return nil, err // the tree stays as it is, to be looked at
	}
	var rows []row
	for _, c := range comparisons {
		rows = append(rows, row{s.name, t.shape, s.targets[t.name], c})
	}
	return rows, t.restore()
}

// compare primes hyperfixer in each input style, and times the trials that ours
// makes of it in turn with one baseline.
func (l *lab) compare(t tree, against string, baseline trial, ours func(tool, inputStyle) trial) ([]comparison, error) {
	trials := []trial{baseline}
	for _, style := range l.inputs {
		primed := l.hyperfixer(t, style)
		if err := primed.prime(); err != nil {
			return nil, err
		}
		trials = append(trials, ours(primed, style))
	}
	summaries, err := interleave(l.warmups, l.runs, trials...)
	if err != nil {
		return nil, err
	}
	var comparisons []comparison
	for i, style := range l.inputs {
		comparisons = append(comparisons, comparison{style, summaries[i+1], against, summaries[0]})
	}
	return comparisons, nil
}
