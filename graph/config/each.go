package config

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/graph/detect"
)

// eachWorkspace is the value of "each" that stands for every member.
const eachWorkspace = "workspace"

// The limits of a config once it is expanded. They also bound the length of a chain.
const (
	maxGates = 100_000
	maxEdges = 5_000_000
)

// selection is the value of "each". A wrong one has neither field set.
type selection struct {
	workspace bool
	kind      string // of the workspace, or "" for all
	globs     []string
}

func workspaceWords() []string {
	words := []string{eachWorkspace}
	for _, kind := range detect.KindNames() {
		words = append(words, eachWorkspace+":"+kind)
	}
	return words
}

func (d *decoder) each(n node) *selection {
	if n.kind() == '"' && slices.Contains(workspaceWords(), d.unquote(n.Value)) {
		_, kind, _ := strings.Cut(d.unquote(n.Value), ":")
		return &selection{workspace: true, kind: kind}
	} else if n.kind() != '[' {
		d.fail(n, "must be %q, or an array of directory globs", eachWorkspace)
		return &selection{}
	}
	before := len(d.faults)
	globs := d.globs(n)
	for i, glob := range globs {
		if glob = strings.TrimPrefix(glob, "!"); isAbsolute(glob) || climbs(path.Clean(glob)) {
			d.fail(n.element(i), "must stay inside the config's directory, not %q", glob)
		}
	}
	if len(d.faults) == before && len(globs) == 0 {
		d.fail(n, "must not be empty")
	}
	if len(d.faults) > before {
		return &selection{}
	}
	return &selection{globs: globs}
}

func (d *decoder) recipe(n node) detect.Recipe {
	name, ok := d.string(n)
	if ok && !slices.Contains(detect.Recipes(), name) {
		d.fail(n, "must be one of %s, not %q", strings.Join(detect.Recipes(), ", "), name)
		return ""
	}
	return detect.Recipe(name)
}

// expand turns the entries into gates. Only "each" makes it read the disk.
func (doc *document) expand(d *decoder) {
	doc.findFamilies(d)
	count := 0
	for i := range doc.entries {
		entry := &doc.entries[i]
		if count++; entry.each != nil {
			count += len(entry.family.members) - 1
		}
		if count > maxGates {
			d.failAt(entry.name.StartOffset, `%q takes the config past the limit of %d gates, counting each that "each" makes`, entry.Name, maxGates)
			return
		}
	}
	doc.gates, doc.origins = make([]graph.Gate, 0, count), make([]*gateEntry, 0, count)
	for i := range doc.entries {
		entry := &doc.entries[i]
		doc.checkFamilyNames(d, entry)
		if entry.recipe != "" && (entry.each == nil || entry.Command != nil) {
			d.fail(entry.recipeAt, `needs "each", and stands in place of "command"`)
		}
		if entry.each == nil {
			doc.add(d, entry, entry.Gate)
			continue
		}
		for _, member := range entry.family.members {
			gate := entry.Gate
			gate.Name, gate.Family, gate.Package = entry.family.names[member], entry.Name, &doc.packages.list[member]
			gate.Dir = path.Join(gate.Package.Dir, gate.Dir)
			if entry.recipe != "" {
				gate.Command = entry.commands[gate.Package.Dir]
			}
			doc.add(d, entry, gate)
		}
	}
}

func (doc *document) add(d *decoder, entry *gateEntry, gate graph.Gate) {
	gate.DependsOn = nil
	for _, name := range entry.DependsOn {
		if doc.edges > maxEdges {
			break
		}
		before := len(gate.DependsOn)
		gate.DependsOn = doc.appendDependencies(gate.DependsOn, gate.Package, name)
		if doc.edges += len(gate.DependsOn) - before; doc.edges > maxEdges {
			d.fail(entry.dependsOn, "takes the config past the limit of %d dependencies between gates", maxEdges)
		}
	}
	doc.gates, doc.origins = append(doc.gates, gate), append(doc.origins, entry)
}

// appendDependencies appends the gates that a name in "dependsOn" stands for,
// in a gate of the package from, which is nil for a plain gate.
func (doc *document) appendDependencies(names []string, from *graph.Package, written string) []string {
	name, upstream := strings.CutPrefix(written, "^")
	f := doc.families[name]
	var packages []int
	switch {
	case upstream && (f == nil || from == nil): // checkFamilyNames reports it
		return names
	case f == nil:
		return append(names, name)
	case from == nil:
		packages = f.members
	case upstream:
		packages = f.above(doc.packages.order.Of[doc.packages.index[from.Dir]])
	default:
		packages = []int{doc.packages.index[from.Dir]}
	}
	names = slices.Grow(names, len(packages))
	for _, i := range packages {
		if f.names[i] != "" {
			names = append(names, f.names[i])
		}
	}
	return names
}

func (doc *document) checkFamilyNames(d *decoder, entry *gateEntry) {
	if f := doc.families[entry.Name]; f != nil && f != entry.family {
		d.failAt(entry.name.StartOffset, "duplicate gate name %q", entry.Name)
	}
	for i, written := range entry.DependsOn {
		switch name, upstream := strings.CutPrefix(written, "^"); {
		case upstream && entry.each == nil:
			d.fail(entry.dependsOn.element(i), `has %q, but only a gate with "each" has a package to start from`, written)
		case upstream && doc.families[name] == nil:
			d.fail(entry.dependsOn.element(i), `has %q, but no gate with "each" is named %q%s`,
				written, name, graph.Suggest(name, slices.Sorted(maps.Keys(doc.families))))
		}
	}
}

func (doc *document) findFamilies(d *decoder) {
	first := slices.IndexFunc(doc.entries, func(entry gateEntry) bool { return entry.each != nil })
	if first < 0 {
		return
	}
	root := filepath.Dir(doc.Path)
	members, err := detect.MembersAndAuxiliaries(root)
	if err != nil {
		d.fail(doc.entries[first].eachAt, "cannot read the workspace: %v", err)
	}
	cook := sync.OnceValue(func() *detect.Cook { return detect.NewCook(root, members) })
	selected := make([][]string, len(doc.entries))
	for i := range doc.entries {
		if entry := &doc.entries[i]; entry.each != nil && err == nil {
			selected[i] = entry.selectDirs(d, root, members)
			if entry.recipe != "" {
				selected[i] = entry.detectCommands(d, cook(), selected[i])
			}
		}
	}
	doc.packages = newPackageSet(members, slices.Concat(selected...))
	doc.families = map[string]*family{}
	for i := range doc.entries {
		if entry := &doc.entries[i]; entry.each != nil {
			entry.family = doc.packages.newFamily(entry.Name, selected[i])
			if doc.families[entry.Name] == nil {
				doc.families[entry.Name] = entry.family
			} else {
				entry.family.members = nil // a duplicate is reported once, not for each package
			}
		}
	}
}

// detectCommands returns those of dirs that have a command.
func (entry *gateEntry) detectCommands(d *decoder, cook *detect.Cook, dirs []string) []string {
	var err error
	if entry.commands, err = cook.Commands(entry.recipe, dirs); err != nil {
		d.fail(entry.recipeAt, "finds no command: %v", err)
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return entry.commands[dir] == nil })
}

// selectDirs returns the directories that the entry makes gates for, sorted.
func (entry *gateEntry) selectDirs(d *decoder, root string, members []detect.Member) (dirs []string) {
	if entry.each.workspace {
		for _, member := range members {
			if !member.Auxiliary && (entry.each.kind == "" || entry.each.kind == member.Kind.String()) {
				dirs = append(dirs, member.Dir)
			}
		}
		if len(dirs) == 0 && entry.each.kind != "" {
			d.fail(entry.eachAt, "matches nothing: no %s workspace beside the config has members", entry.each.kind)
		} else if len(dirs) == 0 {
			d.fail(entry.eachAt, "matches nothing: no package.json, pnpm-workspace.yaml, deno.json, go.work, "+
				"Cargo.toml or pyproject.toml beside the config lists workspace members")
		}
		return slices.Compact(dirs)
	}
	dirs, err := detect.GlobDirs(root, entry.each.globs)
	if err != nil {
		d.fail(entry.eachAt, "cannot be expanded: %v", err)
	} else if len(dirs) == 0 && entry.each.globs != nil {
		d.fail(entry.eachAt, "matches nothing: no directory fits %q", entry.each.globs)
	}
	return dirs
}
