package main

// unchangedScenario runs on a tree that has already passed.
func unchangedScenario() scenario {
	return scenario{"unchanged", map[string]float64{"small": 2.5, "medium": 5, "large": 7}, measureUnchanged}
}

func measureUnchanged(l *lab, t tree) ([]comparison, error) {
	turbo := l.turbo(t)
	if err := turbo.warm(); err != nil {
		return nil, err
	}
	return l.compare(t, turbo.name, turbo.hit, func(ours tool, _ inputStyle) trial { return ours.hit })
}
