package main

// hintScenario asks whether the last verdict still holds, which turbo can tell only by running.
func hintScenario() scenario {
	return scenario{"hint", map[string]float64{"small": 2.5, "medium": 5, "large": 7}, measureHint}
}

func measureHint(l *lab, t tree) ([]comparison, error) {
	turbo := l.turbo(t)
	if err := turbo.warm(); err != nil {
		return nil, err
	}
	return l.compare(t, []baseline{{turbo.name, turbo.hit}}, func(ours tool, style inputStyle) trial {
		hint := l.hyperfixerWith(t, "hint", style.configFile(), ours.state)
		hint.confirm = func(_ tool, s sample, _ int) error { return expectOutput(s, "OK, nothing to fix") }
		return hint.hit
	})
}
