package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

// Action is what a run would do with a gate.
type Action string

// The actions.
const (
	WouldRun  Action = "run"
	MayRun    Action = "maybe" // if a dependency's outputs come out different
	WouldHit  Action = "hit"
	WouldSkip Action = "skip"
	WouldErr  Action = "error"
)

// Forecast is what `hyperfixer explain` says of one gate.
type Forecast struct {
	Gate   string `json:"gate"`
	Action Action `json:"action"`
	Key    string `json:"key,omitempty"`
	// Reasons has, for a gate that would run, each difference from its last pass.
	Reasons    []string    `json:"reasons,omitempty"`
	Undeclared *Undeclared `json:"undeclared,omitempty"`
}

// Undeclared is the project's files that a gate was last seen to read outside its inputs.
type Undeclared struct {
	Files []string `json:"files"`
	// Patterns would cover the files, added to the gate's inputs.
	Patterns []string `json:"patterns"`
}

// ForecastJSON returns the forecasts as an indented array.
func ForecastJSON(forecasts []Forecast) []byte {
	return indented(new(append([]Forecast{}, forecasts...)))
}

// Forecasts prints the gates. Unless every detail is wanted, it gives each only
// its first reasons, and counts the hits if they are many.
func (p Printer) Forecasts(forecasts []Forecast, detailed bool) {
	const shownReasons, shownHits = 5, 20
	counts := map[Action]int{}
	for _, f := range forecasts {
		counts[f.Action]++
	}
	var text strings.Builder
	for _, f := range forecasts {
		if f.Action == WouldHit && counts[WouldHit] > shownHits && !detailed {
			continue
		}
		words, colour := f.Action.wording()
		text.WriteString(p.paint(bold, plain.Line(f.Gate)) + ": " + p.paint(colour, words) + "\n")
		for i, reason := range f.Reasons {
			if i == shownReasons && !detailed {
				text.WriteString(p.paint(dim, "    … +"+more(len(f.Reasons)-i, "difference")+"; name the gate to see all") + "\n")
				break
			}
			text.WriteString("    " + plain.Line(reason) + "\n")
		}
		if f.Undeclared != nil && detailed {
			for _, file := range f.Undeclared.Files {
				text.WriteString("    reads " + plain.Line(file) + " without declaring it\n")
			}
			fmt.Fprintf(&text, "    to cover that on every system, add to its inputs: %s\n", f.Undeclared.Quoted())
		}
	}
	fmt.Fprintf(&text, "\n%d of %d gate(s) would run, %d cached", counts[WouldRun], len(forecasts), counts[WouldHit])
	if counts[MayRun] > 0 {
		fmt.Fprintf(&text, ", %d may run", counts[MayRun])
	}
	_, _ = io.WriteString(p.Out, text.String()+"\n")
}

func (a Action) wording() (string, style) {
	switch a {
	case WouldHit:
		return "cache hit", green
	case WouldSkip:
		return "would be skipped", dim
	case WouldErr:
		return "cannot run", red
	case MayRun:
		return "may run", yellow
	}
	return "would run", yellow
}

// Quoted returns the patterns as they would stand in the config.
func (u *Undeclared) Quoted() string {
	list, _ := json.Marshal(u.Patterns)
	return plain.Line(strings.ReplaceAll(string(list[1:len(list)-1]), `","`, `", "`))
}
