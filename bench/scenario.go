package main

// scenario is one claim about speed or memory. To add one, write a
// scenario_NAME.go and list it in scenarios.
type scenario struct {
	name string
	// targets holds, for each size that it runs on, how many times faster than
	// the baseline we must be; 0 where speed has no target.
	targets map[string]float64
	measure func(*lab, tree) ([]comparison, error)
}

func scenarios() []scenario {
	return append([]scenario{
		unchangedScenario(), hintScenario(), editScenario(), cloneScenario(), agedScenario(), outputScenario(),
		restoreScenario(), leafScenario(), commitScenario(), partialScenario(),
		agentScenario(), agentFloorScenario(), watchScenario(), remoteScenario(),
	}, tracingScenarios()...)
}

// trial prepares, times and checks one run.
type trial func() (sample, error)

// baseline is a trial that ours are compared with.
type baseline struct {
	name  string
	trial trial
}

// comparison is our figures in one input style beside a baseline's, if there is one.
type comparison struct {
	inputs   inputStyle
	ours     summary
	against  string
	baseline summary
}

func (s scenario) runsOn(size shape) bool {
	_, found := s.targets[size.name]
	return found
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
// makes of it in turn with the baselines.
func (l *lab) compare(t tree, baselines []baseline, ours func(tool, inputStyle) trial) ([]comparison, error) {
	var trials []trial
	for _, b := range baselines {
		trials = append(trials, b.trial)
	}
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
		for j, b := range baselines {
			comparisons = append(comparisons, comparison{style, summaries[len(baselines)+i], b.name, summaries[j]})
		}
	}
	return comparisons, nil
}
