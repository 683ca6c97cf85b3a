package main

// editScenario runs after one file was edited. The peer is the original, since
// turbo's time for a miss is mostly npm's.
func editScenario() scenario {
	return scenario{"edit", map[string]float64{"small": 2, "medium": 6, "large": 10}, measureEdit}
}

func measureEdit(l *lab, t tree) ([]comparison, error) {
	original := l.original(t)
	if err := original.prime(); err != nil {
		return nil, err
	}
	// Always the same file, so that the edits made for other tools add no miss.
	edited := t.packages / 2
	return l.compare(t, []baseline{{original.name, editAndRun(original, edited)}}, func(ours tool, _ inputStyle) trial {
		return editAndRun(ours, edited)
	})
}

func editAndRun(t tool, source int) trial {
	return func() (sample, error) {
		if err := t.tree.edit(source); err != nil {
			return sample{}, err
		}
		return t.run(1)
	}
}
