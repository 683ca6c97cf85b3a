package main

import (
	"fmt"
	"strings"
)

// inputStyle is how a config declares its gates' inputs.
type inputStyle string

const (
	globInputs inputStyle = "glob"
	autoInputs inputStyle = "auto"
)

func inputStyles() []inputStyle { return []inputStyle{globInputs, autoInputs} }

// configFile names the style's config. The original reads the one with globs too.
func (s inputStyle) configFile() string {
	if s == globInputs {
		return "hyperfixer.config.json"
	}
	return "hyperfixer." + string(s) + ".json"
}

// gateConfig is a gate as a config file spells it.
type gateConfig struct {
	Name    string   `json:"name"`
	Cost    int      `json:"cost"`
	Command []string `json:"command"`
	Dir     string   `json:"dir,omitempty"`
	Inputs  []string `json:"inputs"`

	Each      string   `json:"each,omitempty"`
	DependsOn []string `json:"dependsOn,omitempty"`
	Outputs   []string `json:"outputs,omitempty"`
}

// gate covers one package; both styles select the same files in it.
func (s inputStyle) gate(pkg int, command ...string) gateConfig {
	g := gateConfig{Name: packageName(pkg), Cost: 10, Command: command}
	if dir := packageDir(pkg); s == autoInputs {
		g.Dir, g.Inputs = dir, []string{"auto"}
	} else {
		g.Inputs = []string{dir + "/src/**", dir + "/package.json"}
	}
	return g
}

func configText(gates ...gateConfig) []byte {
	return jsonFile("", object{"gates": gates}).content
}

// scaffold is all but the sources: an npm workspace, and each tool's config for it.
func (s shape) scaffold() []file {
	if s.stack != flat {
		return s.workspaceScaffold()
	}
	files := []file{
		{".gitignore", []byte(gitignore)},
		{"package.json", []byte(rootManifest)},
		{"turbo.json", []byte(`{"tasks": {"check": {}}}` + "\n")},
	}
	locked := []string{`"": {"name": "root", "workspaces": ["packages/*"]}`}
	for pkg := range s.packages {
		name, dir := packageName(pkg), packageDir(pkg)
		manifest := fmt.Appendf(nil, `{"name": %q, "version": "1.0.0", "scripts": {"check": "true"}}`+"\n", name)
		files = append(files, file{dir + "/package.json", manifest})
		locked = append(locked,
			fmt.Sprintf(`"node_modules/%s": {"resolved": %q, "link": true}`, name, dir),
			fmt.Sprintf(`%q: {"version": "1.0.0"}`, dir))
	}
	lock := fmt.Appendf(nil, `{"name": "root", "lockfileVersion": 3, "packages": {`+"\n%s\n}}\n", strings.Join(locked, ",\n"))
	files = append(files, file{"package-lock.json", lock})
	for _, style := range inputStyles() {
		var gates []gateConfig
		for pkg := range s.packages {
			gates = append(gates, style.gate(pkg, "true"))
		}
		files = append(files, file{style.configFile(), configText(gates...)})
	}
	return files
}

const rootManifest = `{"name": "root", "private": true, "packageManager": "npm@10.8.2", "workspaces": ["packages/*"]}` + "\n"

// gitignore has every kind of pattern that a JavaScript monorepo's has, since
// matching them is part of what auto inputs and turbo pay for.
const gitignore = `# Dependencies
node_modules/
.pnp.*
.yarn/*
!.yarn/patches
!.yarn/releases

# Build and test output
dist/
build/
/out
.next/
coverage/
*.tsbuildinfo
*.lcov
*.tgz
packages/*/generated/
**/__snapshots__/*.tmp

# Logs
logs
*.log
npm-debug.log*
report.[0-9]*.json

# Local settings
.env
.env.*
!.env.example
.idea/
.vscode/*
!.vscode/extensions.json
.DS_Store
*.sw[op]
*~

# Caches
.cache
.eslintcache
.turbo/
.hyperfixer*/
`
