package detect

import (
	"fmt"
	"slices"
	"strings"
)

// formatsWithPrettier reports whether a bare Prettier knows the project's style.
// Where it does not, its fixer would rewrite every file in another.
func (p *jsProject) formatsWithPrettier() bool {
	if p.has(".prettierrc*", "prettier.config.*") || p.manifest.Prettier != nil {
		return true
	}
	if _, isTool := p.manifest.DevDependencies["prettier"]; !isTool || p.uses("eslint-plugin-prettier") {
		return false
	}
	if option := prettierStyleOption(p.text("package.json")); option != "" {
		p.drafter.note("no format gate, since %s gives Prettier its style by %s: a .prettierrc would get one", p.path("package.json"), option)
		return false
	}
	return true
}

// prettierStyleOption returns an option that a call of Prettier in the text sets the style with, or "".
func prettierStyleOption(text string) string {
	for _, call := range strings.Split(text, "prettier ")[1:] {
		call, _, _ = strings.Cut(call, "\n")
		call, _, _ = strings.Cut(call, "&&")
		for _, word := range words(call) {
			if option, _, _ := strings.Cut(strings.TrimRight(word, `",}`), "="); slices.Contains([]string{
				"--config", "--single-quote", "--jsx-single-quote", "--quote-props", "--no-semi", "--use-tabs", "--tab-width", "--print-width",
				"--trailing-comma", "--arrow-parens", "--no-bracket-spacing", "--bracket-same-line", "--prose-wrap", "--end-of-line",
			}, option) {
				return option
			}
		}
	}
	return ""
}

// hasOldPrettier reports whether the installed one is before 2.3, which cannot be told to pass over what it does not know.
func (p *jsProject) hasOldPrettier() bool {
	var installed struct{ Version string }
	var major, minor int
	if p.below("node_modules/prettier").decodeJSON("package.json", &installed) != nil {
		return false
	}
	_, err := fmt.Sscanf(installed.Version, "%d.%d", &major, &minor)
	return err == nil && (major < 2 || major == 2 && minor < 3)
}

func (p *jsProject) prettier() proposal {
	p.drafter.preamble = append(p.drafter.preamble, "prettier-ignore")
	if p.hasOldPrettier() {
		return proposal{
			name: "format", cost: costFormat, command: p.tool("prettier --check {changed}"), fix: p.tool("prettier --write {changed}"),
			files: []string{"**/*.{js,jsx,mjs,ts,tsx,vue,css,less,scss,md,yaml,yml}"},
		}
	}
	// What configures Prettier must be in every file's key, so it stays out of "files" and is named on its own.
	const settings = "**/{.prettierrc*,prettier.config.*,package.json}"
	const options = " --ignore-unknown --no-error-on-unmatched-pattern {changed} " + settings
	return proposal{
		name: "format", cost: costFormat, command: p.tool("prettier --check" + options), fix: p.tool("prettier --write" + options),
		files: []string{"**", "!" + settings, "!**/.{editorconfig,gitignore,prettierignore}", "!" + configName},
		// A plugin may read other files: Tailwind's does.
		perFile: !strings.Contains(p.text("package.json"), "prettier-plugin"),
	}
}
