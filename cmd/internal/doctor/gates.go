package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/runner"
)

// gateChecks gives a family of gates the lines that one gate would get.
func gateChecks(gates []runner.GateDiagnosis) (checks []Check) {
	var names []string
	families := map[string][]runner.GateDiagnosis{}
	for _, d := range gates {
		name := cmp.Or(d.Gate.Family, d.Gate.Name)
		if families[name] == nil {
			names = append(names, name)
		}
		families[name] = append(families[name], d)
	}
	uncached := neverCached(gates)
	for _, name := range names {
		for _, check := range familyChecks(families[name], uncached) {
			check.Topic, check.Gate = "gate", name
			checks = append(checks, check)
		}
	}
	return checks
}

// finding is a check of one gate. Those of one kind fold into a line.
type finding struct {
	kind string
	Check
	// everywhere makes it a Problem only if the whole family has it: packages differ.
	everywhere bool
}

func familyChecks(family []runner.GateDiagnosis, uncached map[string]bool) []Check {
	var folded []finding
	for _, d := range family {
		for _, found := range findings(d, uncached) {
			i := slices.IndexFunc(folded, func(f finding) bool { return f.kind == found.kind })
			if i < 0 {
				i, folded = len(folded), append(folded, found)
			}
			if d.Gate.Package != nil {
				folded[i].Packages = append(folded[i].Packages, d.Gate.Package.Dir)
			}
		}
	}
	if len(folded) == 0 {
		check := Check{Status: OK, Message: family[0].Tool}
		if family[0].Gate.Package != nil {
			check.Message += fmt.Sprintf(", in %d package(s)", len(family))
		}
		return []Check{check}
	}
	checks := make([]Check, len(folded))
	for i, found := range folded {
		if checks[i] = found.Check; found.everywhere && found.Packages != nil && len(found.Packages) < len(family) {
			checks[i].Status = Note
		}
	}
	return checks
}

func findings(d runner.GateDiagnosis, uncached map[string]bool) (all []finding) {
	gate := d.Gate
	add := func(kind string, red bool, message, fix string) *finding {
		status := Note
		if red && !gate.Disabled {
			status = Problem
		}
		all = append(all, finding{kind: kind, Check: Check{Status: status, Message: message, Fix: fix}})
		return &all[len(all)-1]
	}
	// What a dependency makes need not be there yet.
	awaits := len(gate.DependsOn) > 0
	if gate.Disabled {
		add("disabled", false, "disabled: it runs only when --only names it", "")
	}
	if gate.Command == nil {
		add("command", false, "no command, so it is skipped", "")
		return all
	}
	if d.DirFault != nil {
		add("dir", !awaits, d.DirFault.Error(), `create it, or correct "dir"`)
		return all
	}
	isNeeded := func(program string) bool { return !gate.Optional && (!awaits || !strings.Contains(program, "/")) }
	if d.Install != "" {
		// A script may need none of them, and a gate that it waits for may install them.
		broken := d.ToolFault != nil || slices.Contains(gate.Command, "run")
		add("install", broken && !awaits && !gate.Optional, "the project's dependencies are not installed", "run `"+d.Install+"`")
	} else if d.ToolFault != nil {
		add("tool", isNeeded(gate.Command[0]), "the command cannot start: "+d.ToolFault.Error(), toolFix(d.ToolFault, "command"))
	}
	if d.FixerFault != nil && (d.ToolFault == nil || gate.FixCommand[0] != gate.Command[0]) {
		add("fixer", isNeeded(gate.FixCommand[0]), "the fixer cannot start: "+d.FixerFault.Error(), toolFix(d.FixerFault, "fixCommand"))
	}
	if d.NoFileList {
		add("list", true, graph.Changed+" stands for nothing without --changed", `give the gate "files" or "inputs"`)
	}
	for i, pattern := range d.Unmatched {
		key := "files"
		if slices.Contains(gate.Inputs, pattern) {
			key = "inputs"
		}
		if slices.Index(d.Unmatched, pattern) == i {
			fix := "correct or remove the pattern; it is relative to the gate's dir"
			add("pattern "+pattern, !awaits, fmt.Sprintf("%s match no file: %q", key, pattern), fix).everywhere = true
		}
	}
	switch need := slices.IndexFunc(gate.DependsOn, func(name string) bool { return uncached[name] }); {
	case gate.Inputs == nil:
		add("uncached", false, "never cached: it has no inputs", `add "inputs": "auto"`)
	case d.NoInputMatches && d.Unmatched == nil:
		add("excluded", !awaits, "inputs match no file", `take away the "!" pattern that excludes them all`).everywhere = true
	case d.Doubt != nil:
		add("doubt", false, "never cached: "+d.Doubt.Error(), `exclude it from "inputs" with "!"`)
	case need >= 0:
		add("need", false, fmt.Sprintf("never cached: it depends on %s, which is not", gate.DependsOn[need]), "")
	}
	return all
}

func toolFix(fault error, key string) string {
	if errors.Is(fault, fs.ErrPermission) {
		return "make it executable with chmod +x"
	}
	return fmt.Sprintf("install it or the project's dependencies, or correct %q", key)
}

// neverCached returns the names of the gates that have no key, by their own fault or a dependency's.
func neverCached(gates []runner.GateDiagnosis) map[string]bool {
	dependents := map[string][]string{}
	var queue []string
	for _, d := range gates {
		if !runs(d.Gate) {
			continue
		}
		for _, need := range d.Gate.DependsOn {
			dependents[need] = append(dependents[need], d.Gate.Name)
		}
		if d.Gate.Inputs == nil || d.Doubt != nil {
			queue = append(queue, d.Gate.Name)
		}
	}
	uncached := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !uncached[name] {
			uncached[name], queue = true, append(queue, dependents[name]...)
		}
	}
	return uncached
}
