package main

import (
	"encoding/json"
	"fmt"
	"slices"
)

// stack is the kind of workspace that a tree is. All but flat have edges.
type stack string

const (
	flat       stack = ""           // no edges, and gates that do nothing
	layered    stack = "layered"    // three gates a package that do nothing
	copying    stack = "copying"    // a build with as many outputs as sources
	typescript stack = "typescript" // compiled by tsc
	golang     stack = "go"         // tested by go
)

// isReal reports whether the gates are real tools, whose memory counts in the peak.
func (s stack) isReal() bool { return s == typescript || s == golang }

// originalConfig is for the original, which has neither "each" nor edges.
const originalConfig = "hyperfixer.original.json"

// task is what every package runs: a gate family to us, a script to turbo.
type task struct {
	name      string
	cost      int
	command   []string
	script    string
	dependsOn []string
	outputs   []string
}

func (s stack) tasks() []task {
	dist := []string{"dist/**"}
	switch s {
	case layered: // gates with one command and the same inputs would share a pass
		return []task{
			{"lint", 1, []string{"true", "lint"}, "true lint", nil, nil},
			{"types", 5, []string{"true", "types"}, "true types", []string{"^types"}, nil},
			{"test", 10, []string{"true", "test"}, "true test", []string{"types"}, nil},
		}
	case copying:
		return []task{{"build", 10, []string{"cp", "-R", "src/.", "dist"}, "cp -R src/. dist", []string{"^build"}, dist}}
	case typescript:
		return []task{{"build", 10, []string{"tsc"}, "tsc", []string{"^build"}, dist}}
	case golang:
		return []task{{"test", 10, []string{"go", "test", "./..."}, "go test ./...", []string{"^test"}, nil}}
	}
	return []task{{"check", 10, []string{"true"}, "true", nil, nil}}
}

func (s shape) gates() int { return s.packages * len(s.stack.tasks()) }

// needs lists up to three earlier packages. So the graph is about log2(packages)
// deep, and nothing depends on its later half.
func needs(pkg int) []int {
	if pkg == 0 {
		return nil
	}
	return slices.Compact([]int{(pkg - 1) / 5, (pkg - 1) / 3, (pkg - 1) / 2})
}

// closure is pkg and all that it needs, however indirectly.
func closure(pkg int) []int {
	all := []int{pkg}
	for _, need := range needs(pkg) {
		all = append(all, closure(need)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// object is a JSON object that is only ever written.
type object map[string]any

func jsonFile(path string, value object) file {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		panic(err) // strings and numbers always marshal
	}
	return file{path, append(text, '\n')}
}

// workspaceScaffold gives every tool the same graph.
func (s shape) workspaceScaffold() []file {
	scripts, turboTasks := object{}, object{}
	for _, t := range s.stack.tasks() {
		scripts[t.name] = t.script
		turboTasks[t.name] = object{"dependsOn": append([]string{}, t.dependsOn...), "outputs": append([]string{}, t.outputs...)}
	}
	files := []file{{".gitignore", []byte(gitignore)}, {"package.json", []byte(rootManifest)}, jsonFile("turbo.json", object{"tasks": turboTasks})}
	locked := object{"": object{"name": "root", "workspaces": []string{"packages/*"}}}
	for pkg := range s.packages {
		name, dir, dependencies := packageName(pkg), packageDir(pkg), object{}
		for _, need := range needs(pkg) {
			dependencies[packageName(need)] = "*"
		}
		files = append(files, jsonFile(dir+"/package.json", object{"name": name, "version": "1.0.0", "scripts": scripts, "dependencies": dependencies}))
		locked["node_modules/"+name] = object{"resolved": dir, "link": true}
		locked[dir] = object{"version": "1.0.0", "dependencies": dependencies}
	}
	files = append(files, jsonFile("package-lock.json", object{"name": "root", "lockfileVersion": 3, "packages": locked}))
	for _, style := range inputStyles() {
		files = append(files, file{style.configFile(), configText(s.families(style)...)})
	}
	return append(files, s.toolchainFiles()...)
}

func (s shape) families(style inputStyle) (gates []gateConfig) {
	inputs := []string{"src/**", "*.json"}
	if style == autoInputs {
		inputs = []string{"auto"}
	}
	for _, t := range s.stack.tasks() {
		gates = append(gates, gateConfig{
			Name: t.name, Cost: t.cost, Command: t.command, Inputs: inputs,
			Each: "workspace", DependsOn: t.dependsOn, Outputs: t.outputs,
		})
	}
	return gates
}

// originalGates spells the edges out as inputs, and their order as costs.
func (s shape) originalGates(command func(dir string) []string) file {
	var gates []gateConfig
	for pkg := range s.packages {
		gate := gateConfig{Name: packageName(pkg), Cost: len(closure(pkg)), Command: command(packageDir(pkg))}
		for _, seen := range closure(pkg) {
			gate.Inputs = append(gate.Inputs, fmt.Sprint(packageDir(seen), "/src/**"), fmt.Sprint(packageDir(seen), "/*.json"))
		}
		gates = append(gates, gate)
	}
	return file{originalConfig, configText(gates...)}
}
