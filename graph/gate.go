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
	DependsOn    []string // gates' full names: families and "^name" are expanded
	FailOnOutput bool
	Report       string   // a file that the command writes, from Dir
	Outputs      []string // globs for what the command writes, from Dir
	Unobserved   bool     // "observe" is false
	PerFile      bool

	// Family and Package are set on a gate that "each" made. Its name is then
	// Family, a colon and the package's directory.
	Family  string
	Package *Package
}

// Package is a member of a workspace.
type Package struct {
	Dir   string // clean, slash-separated and relative to the config; outside it only if it has no gate
	Group *Group
}

// Group is a package, or several that depend on one another in a cycle. Groups form no cycle.
type Group struct {
	Packages []*Package // by Dir
	Needs    []*Group   // the others that its packages depend on, each once and in a fixed order
}
