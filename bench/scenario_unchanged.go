package main

// unchangedScenario runs on a tree that has already passed.
func unchangedScenario() scenario {
	return scenario{"unchanged", map[string]float64{"small": 2.5, "medium": 5, "large": 7, "graph": 7}, measureUnchanged}
}

func measureUnchanged(l *lab, t tree) ([]comparison, error) {
	turbo := l.turbo(t)
	if err := l.withoutNPM(t, func(t tree) error { return l.turbo(t).warm() }); err != nil {
		return nil, err
	}
	return l.compare(t, []baseline{{turbo.name, turbo.hit}}, func(ours tool, _ inputStyle) trial { return ours.hit })
}
