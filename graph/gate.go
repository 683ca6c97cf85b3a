package graph

import "time"

// Changed is the argument that stands for a list of files.
const Changed = "{changed}"

// Auto is the input that stands for every file that git would see.
const Auto = "auto"

// Gate is one check: a command, and what its result depends on.
type Gate struct {
	Name         string
	Cost         float64
	Command      []string // nil: the gate is skipped
	FixCommand   []string
	Parser       string
	Optional     bool
	Disabled     bool
	Timeout      time.Duration
	Dir          string // clean, slash-separated and relative to the config; "." by default
	Env          map[string]string
	Inputs       []string // nil: the gate is never cached
	Files        []string
	DependsOn    []string
	FailOnOutput bool
	Report       string // a file that the command writes, from Dir
}
