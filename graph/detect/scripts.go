package detect

import (
	"slices"
	"strings"
)

// hazard is why a package's script cannot be a gate. It continues "the script …".
type hazard string

const (
	watches   hazard = "watches"
	downloads hazard = "may download a tool"
	rewrites  hazard = "rewrites files"
)

// isPlaceholder reports whether a script runs no test, as the one that npm init writes.
func isPlaceholder(script string) bool {
	return !slices.ContainsFunc(shellCommands(script), func(command []string) bool {
		return command[0] != "echo" && command[0] != "exit" && command[0] != "true"
	})
}

// shellCommands splits a script into the words of its commands. Quotes are
// dropped, so a command that is another's argument is seen too.
func shellCommands(script string) (commands [][]string) {
	for part := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune("&|;\n()", r) }) {
		if command := strings.FieldsFunc(part, func(r rune) bool { return strings.ContainsRune(" \t\r\"'", r) }); len(command) > 0 {
			commands = append(commands, command)
		}
	}
	return commands
}

// hazardOf looks through a script, its pre and post scripts, and those that they call.
func hazardOf(scripts map[string]string, name string) hazard {
	for queue, i := []string{name}, 0; i < len(queue); i++ {
		for _, command := range shellCommands(scripts["pre"+queue[i]] + ";" + scripts[queue[i]] + ";" + scripts["post"+queue[i]]) {
			if found := commandHazard(command); found != "" {
				return found
			}
			for _, called := range calledScripts(scripts, command) {
				if !slices.Contains(queue, called) {
					queue = append(queue, called)
				}
			}
		}
	}
	return ""
}

func calledScripts(scripts map[string]string, command []string) (called []string) {
	if !hasWord(command, "npm", "pnpm", "yarn", "bun", "deno", "--run", "run-s", "run-p", "npm-run-all", "concurrently") {
		return nil
	}
	for name := range scripts {
		if slices.ContainsFunc(command[1:], func(word string) bool {
			start, open := strings.CutSuffix(strings.TrimPrefix(word, "npm:"), "*")
			return name == start || open && strings.HasPrefix(name, strings.TrimRight(start, "*"))
		}) {
			called = append(called, name)
		}
	}
	slices.Sort(called)
	return called
}

func commandHazard(command []string) hazard {
	switch {
	case hasWord(command, "npx", "bunx", "pnpx", "dlx"),
		hasWord(command, "npm", "pnpm", "yarn", "bun", "playwright") && hasWord(command, "install", "i", "ci", "add", "x"),
		hasWord(command, "npm") && hasWord(command, "exec"):
		return downloads
	case hasWord(command, "--fix", "--write"):
		return rewrites
	case hasWord(command, "nodemon") || slices.ContainsFunc(command, func(word string) bool { return isWatchWord(command, word) }):
		return watches
	case hasWord(command, "--watch=false", "--watchAll=false", "--no-watch"):
	case hasWord(command, "vitest") && !hasWord(command, "run", "--run"),
		hasWord(command, "react-scripts", "craco", "react-app-rewired", "ng") && hasWord(command, "test"),
		hasWord(command, "karma") && !hasWord(command, "--single-run"),
		hasWord(command, "cypress") && hasWord(command, "open"):
		return watches
	}
	return ""
}

func isWatchWord(command []string, word string) bool {
	switch word {
	case "-w": // to Jest it is the number of workers, and to npm a workspace
		return hasWord(command, "vitest", "mocha", "ava", "tsc", "tap")
	case "watch", "dev":
		return hasWord(command, "vitest", "tsx")
	case "--ui", "--hot":
		return true
	case "--watchman":
		return false
	}
	return strings.HasPrefix(word, "--watch") && !strings.HasSuffix(word, "=false")
}

// runOnce turns a plain call of a known test runner into one that downloads
// nothing and ends. It returns nil for any other script.
func runOnce(script string) []string {
	command := words(script)
	if len(command) > 1 && (command[0] == "npx" || command[0] == "bunx") {
		command = command[1:]
	}
	if len(command) == 0 || strings.ContainsAny(script, "&|;<>()$`\"'\\*?\n") {
		return nil
	}
	command = slices.DeleteFunc(slices.Clone(command), func(word string) bool { return isWatchWord(command, word) })
	switch {
	case len(command) == 0:
		return nil
	case command[0] == "vitest" && !hasWord(command, "run", "--run"):
		command = slices.Insert(command, 1, "run")
	case hasWord(command[:1], "react-scripts", "craco", "react-app-rewired"):
		command = append(command, "--watchAll=false")
	case command[0] == "ng":
		command = append(command, "--watch=false")
	case !hasWord(command[:1], "vitest", "jest", "mocha", "ava", "bun", "node", "deno"):
		return nil
	}
	// Another script that it calls could be anything.
	if commandHazard(command) != "" || hasWord(command[:1], "bun", "node", "deno") && !hasWord(command[1:min(2, len(command))], "test", "--test") {
		return nil
	}
	return command
}

// delegatesToMembers reports whether a root script only starts the members' own.
func delegatesToMembers(script string) bool {
	commands := shellCommands(script)
	return len(commands) == 1 &&
		hasWord(commands[0], "turbo", "nx", "lerna", "--recursive", "--workspaces", "-ws", "workspaces", "--filter") ||
		len(commands) == 1 && commands[0][0] == "pnpm" && hasWord(commands[0], "-r")
}

func hasWord(command []string, wanted ...string) bool {
	return slices.ContainsFunc(command, func(word string) bool { return slices.Contains(wanted, word) })
}
