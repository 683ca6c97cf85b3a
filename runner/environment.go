package runner

import (
	"sync"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/runner/internal/environ"
	"github.com/hyperfixer/hyperfixer/runner/internal/observe"
	"github.com/hyperfixer/hyperfixer/runner/internal/rewrite"
)

// environment is a gate's variables, and what follows from them. Most gates
// share one, so each part is worked out once.
type environment struct {
	*environ.Env
	scanner  *hashing.Scanner
	places   func() *observe.Places
	manifest func() item
	marks    func() (store, restore *rewrite.Table)
}

func newEnvironment(scanner *hashing.Scanner, env *environ.Env) *environment {
	return &environment{
		Env:     env,
		scanner: scanner,
		places:  sync.OnceValue(func() *observe.Places { return observe.NewPlaces(scanner.Top(), scanner.Private, env.Get) }),
		marks:   sync.OnceValues(env.Marks),
		manifest: sync.OnceValue(func() item {
			var variables manifest
			for _, v := range env.Keyed() {
				variables = append(variables, textItem(v.Name, v.Value))
			}
			return section(envLabel, variables)
		}),
	}
}

func (e *environment) with(own map[string]string) *environment {
	if len(own) == 0 {
		return e
	}
	return newEnvironment(e.scanner, e.With(own))
}
