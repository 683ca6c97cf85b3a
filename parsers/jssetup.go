package parsers

import "strings"

// jsSetupTool reads the one line with which node, a package manager or a tool
// refuses to start. A test that runs one of them may print the
// same, so any error in the code outweighs it.
func jsSetupTool() tool {
	return tool{
		rank: generic,
		starts: []string{
			"npm error ", "npm ERR! ", "ERR_PNPM_", "\u2009ERR_PNPM_", "[ERR_PNPM_", "Error: ", "× ", "error Co", "error: Script not found ",
			"Usage Error: ", "node: ", "Could not find '", "Invalid option '", "Invalid value for option '", "CACError: ",
			"There was a problem loading formatter: ", "MISSING DEPENDENCY ", "JSONError: ",
		},
		lines: func(s *sink) lineReader { return jsSetupReader{s} },
	}
}

type jsSetupReader struct{ *sink }

func (r jsSetupReader) line(text string) claim {
	text = strings.TrimSpace(text)
	if !isPackageManagerRefusal(text, r.before(1)+r.before(2)) && !isJSToolRefusal(text) {
		return pass
	}
	r.blame(Setup, Finding{Message: strings.TrimPrefix(text, "× ")})
	return take
}

func isPackageManagerRefusal(text, above string) bool {
	if rest, ok := cutAnyPrefix(text, "npm error ", "npm ERR! "); ok {
		_, ok = cutAnyPrefix(rest, "Missing script: ", "missing script: ", "could not determine executable to run",
			"enoent Could not read package.json", "JSON.parse Invalid package.json", "No workspaces found", "npx canceled due to missing packages")
		return ok
	}
	// Newer versions of pnpm give the code a line of its own.
	if strings.Contains(text, "ERR_PNPM_") || strings.HasPrefix(text, "× ") && strings.Contains(above, "ERR_PNPM_") {
		return containsAny(text, "Missing script: ", `" not found`, "packages has a", "No package.json", "Refusing to use ")
	}
	_, ok := cutAnyPrefix(text, "error Couldn't find a package.json", `error: Script not found "`, `Usage Error: Couldn't find a script named "`)
	return ok || strings.HasPrefix(text, `error Command "`) && strings.Contains(text, `" not found.`)
}

func isJSToolRefusal(text string) bool {
	_, ok := cutAnyPrefix(text, "node: bad option: ", "Error: no such flag: `", "Invalid option '-", "Invalid value for option '", "CACError: ",
		"There was a problem loading formatter: ", "MISSING DEPENDENCY ")
	return ok ||
		strings.HasPrefix(text, "JSONError: ") && strings.HasSuffix(text, "jest.config.json") ||
		strings.HasPrefix(text, "Error: `") && strings.HasSuffix(text, "` is not expected in this context") ||
		strings.HasPrefix(text, "Error: couldn't parse `") ||
		strings.HasPrefix(text, "Could not find '") && strings.HasSuffix(text, "'")
}

// nodeMemoryTool reads V8's last words. The native trace that follows them tells
// a real crash from a program that prints the sentence.
func nodeMemoryTool() tool {
	return tool{
		starts: []string{"----- Native stack trace", "1: 0x"},
		lines:  func(s *sink) lineReader { return nodeMemoryReader{s} },
	}
}

type nodeMemoryReader struct{ *sink }

func (r nodeMemoryReader) line(string) claim {
	if !isNodeOutOfMemory(r.before(1)) {
		return pass
	}
	r.blame(Infrastructure, Finding{Message: r.before(1)})
	return take
}

func isNodeOutOfMemory(text string) bool {
	return strings.HasPrefix(text, "FATAL ERROR: ") && strings.HasSuffix(text, " out of memory")
}

// jsConfigFile returns the project's STEM.js or the like, for a tool that
// rejects its config without naming it.
func jsConfigFile(s *sink, stems ...string) string {
	for _, stem := range stems {
		for _, extension := range [...]string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".json"} {
			if s.exists(stem + extension) {
				return stem + extension
			}
		}
	}
	return ""
}
