package detect

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsSite is a JavaScript package.
type jsSite struct {
	*site
	from     string // its directory, from the workspace's
	manifest struct {
		Name, PackageManager          string
		Scripts                       map[string]string
		Dependencies, DevDependencies map[string]string
		Prettier, ESLintConfig        json.RawMessage
		Main, Types, Exports          json.RawMessage
	}
	tsconfig struct {
		Include, Files json.RawMessage
		References     []struct{ Path string }
	}
}

func openJS(s *site, from string) (*jsSite, error) {
	p := &jsSite{site: s, from: from}
	// A member of a Deno workspace, or a pnpm root, may have none.
	if s.has("package.json") {
		if err := s.decodeJSON("package.json", &p.manifest); err != nil {
			return nil, err
		}
	}
	if s.has("tsconfig.json") {
		_ = s.decodeJSON("tsconfig.json", &p.tsconfig) // tsc reports a broken one better
	}
	return p, nil
}

func (s *site) decodeJSON(name string, into any) error {
	data, err := hujson.Standardize([]byte(s.text(name) + "\n"))
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.path(name), err)
	}
	return nil
}

func (p *jsSite) uses(name string) bool {
	_, runtime := p.manifest.Dependencies[name]
	_, development := p.manifest.DevDependencies[name]
	return runtime || development
}

func (p *jsSite) refuse(script string, found hazard) choice {
	return choice{refusal: fmt.Sprintf("the %s script in %s %s", script, p.path("package.json"), found)}
}

func (p *jsSite) hasESLint() bool {
	return p.has("eslint.config.*", ".eslintrc*") || p.manifest.ESLintConfig != nil
}

// builtInto returns the folder of build output that the package is imported from, or "".
func (p *jsSite) builtInto() string {
	entries := strings.ReplaceAll(string(slices.Concat(p.manifest.Main, p.manifest.Types, p.manifest.Exports)), `"./`, `"`)
	for _, dir := range []string{"dist", "build", "out", "lib"} {
		if p.manifest.Scripts["build"] != "" && strings.Contains(entries, `"`+dir+"/") {
			return dir
		}
	}
	return ""
}

// manager returns the package manager's name.
func (p *jsSite) manager() string {
	switch name, _, _ := strings.Cut(p.manifest.PackageManager, "@"); {
	case name == "npm" || name == "pnpm" || name == "yarn" || name == "bun":
		return name
	case p.has("pnpm-lock.yaml", "pnpm-workspace.yaml"):
		return "pnpm"
	case p.has("bun.lock", "bun.lockb", "bunfig.toml"):
		return "bun"
	case p.has("yarn.lock"):
		return "yarn"
	}
	return "npm"
}

// script returns the command that runs a script with p's package manager.
func (p *jsSite) script(name string) []string {
	if p.manager() == "pnpm" {
		// Left alone, pnpm may install first.
		return []string{"pnpm", "--config.verify-deps-before-run=false", "run", name}
	}
	return []string{p.manager(), "run", name}
}

// tool returns the command that starts an installed tool. Under Yarn's
// Plug'n'Play there is no node_modules/.bin to find it in.
func (p *jsSite) tool(line string) []string {
	command := words(line)
	switch name := command[0]; {
	case !p.has(".pnp.cjs") || name == "node" || name == "bun":
		return command
	case p.uses(name) || name == "tsc" && p.uses("typescript"):
		return slices.Concat(words("yarn run --top-level --binaries-only"), command)
	}
	return slices.Concat(words("yarn run --binaries-only"), command)
}
