package runner

import (
	"path/filepath"
	"slices"
	"strings"
)

// delegates returns what a command hands its work to, as far as its arguments
// show: programs to find on PATH, and scripts by their path. It looks through
// env, interpreters and the first command of a shell's -c. They join the key, so
// a wrong guess costs at most a miss.
func delegates(command []string) (programs, scripts []string) {
	for len(command) > 0 {
		name := command[0]
		if filepath.Base(name) == name {
			programs = append(programs, name)
		} else {
			scripts = append(scripts, name)
		}
		operands := slices.DeleteFunc(slices.Clone(command[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
		if len(operands) == 0 {
			break
		}
		switch strings.TrimRight(strings.TrimSuffix(filepath.Base(name), ".exe"), "0123456789.") {
		case "env", "exec":
			command = withoutAssignments(command[slices.Index(command[1:], operands[0])+1:])
		case "sh", "bash", "dash", "zsh":
			if !slices.ContainsFunc(command[1:slices.Index(command[1:], operands[0])+1], isShellCodeOption) {
				return programs, append(scripts, operands[0])
			}
			first := operands[0][:strings.IndexAny(operands[0]+";", ";&|<>\n")]
			command = withoutAssignments(strings.Fields(first))
		case "node", "bun", "deno", "tsx", "python", "ruby", "perl", "php", "lua", "pwsh":
			if operands[0] == "run" && len(operands) > 1 {
				operands = operands[1:]
			}
			if filepath.Ext(operands[0]) != "" {
				scripts = append(scripts, operands[0])
			}
			return programs, scripts
		default:
			return programs, scripts
		}
	}
	return programs, scripts
}

func isShellCodeOption(option string) bool {
	return !strings.HasPrefix(option, "--") && strings.Contains(option, "c")
}

func withoutAssignments(words []string) []string {
	for len(words) > 0 && (strings.Contains(words[0], "=") || words[0] == "!") {
		words = words[1:]
	}
	return words
}
