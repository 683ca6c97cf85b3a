package main

import (
	"errors"
	"fmt"
	"os"
)

const outputBytes = 1000 * megabyte

// outputScenario watches memory while one gate prints a gigabyte. It runs once
// in each style, since time is not what it measures.
func outputScenario() scenario {
	return scenario{"output", map[string]float64{"small": 0}, measureOutput}
}

func measureOutput(l *lab, t tree) ([]comparison, error) {
	const config = "hyperfixer.output.json"
	script := fmt.Sprintf("yes 'src/module00/file000.ts: checked, and nothing found' | head -c %d", outputBytes)
	var comparisons []comparison
	for _, style := range l.inputs {
		if err := os.WriteFile(t.path(config), configText(style.gate(0, "sh", "-c", script)), 0o644); err != nil {
			return nil, err
		}
		loud := l.hyperfixerWith(t, "run", config, ".hyperfixer-output")
		loud.confirm = confirmFullLog
		if err := loud.forget(); err != nil {
			return nil, err
		}
		s, err := loud.run(1)
		if err := errors.Join(err, loud.forget()); err != nil {
			return nil, err
		}
		comparisons = append(comparisons, comparison{inputs: style, ours: summarize(s)})
	}
	return comparisons, nil
}

func confirmFullLog(t tool, s sample, _ int) error {
	v, err := t.verdict(s)
	if err != nil {
		return err
	}
	if len(v.Gates) != 1 || v.Gates[0].Cached {
		return errors.New("the gate did not run")
	}
	log, err := os.Stat(t.tree.path(v.Gates[0].Log))
	if err != nil {
		return err
	}
	if log.Size() < outputBytes {
		return fmt.Errorf("the log has %d of %d bytes", log.Size(), outputBytes)
	}
	return nil
}
