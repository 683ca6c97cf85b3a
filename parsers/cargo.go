package parsers

import "strings"

// rustcTool reads cargo build, check and clippy, and rustc: human, short and JSON.
func rustcTool() tool {
	return tool{
		name:     "cargo",
		aliases:  []string{"rustc", "clippy"},
		starts:   []string{"--> "},
		contains: []string{".rs:"},
		lines:    func(s *sink) lineReader { return &rustcReader{sink: s} },
		shapes:   []shape{{"message", "spans"}, {"", "$message_type"}},
		objects:  func(s *sink) objectReader { return &rustcReader{sink: s} },
	}
}

// cargoFailureTool reads the errors of cargo, rustc and rustup that have no place.
func cargoFailureTool() tool {
	return tool{
		starts: []string{"error: ", "error[E", "Usage: cargo", "rustc-LLVM ERROR: ", "process didn't exit successfully: "},
		lines:  func(s *sink) lineReader { return &cargoFailureReader{sink: s} },
	}
}

type cargoFailureReader struct {
	*sink
	// message is not empty while the causes of an error may follow.
	message excerpt
	cause   Cause
}

func (r *cargoFailureReader) line(text string) claim {
	body := unindent(text)
	if !r.message.empty() {
		if strings.HasPrefix(body, "--> ") {
			r.message.reset() // It has a place after all.
			return pass
		}
		if text == "" || text == "Caused by:" || body != text {
			r.message.add(text)
			return watch
		}
		r.flush()
	}
	switch {
	case strings.HasPrefix(text, "Usage: cargo"):
		r.blameUsage()
	case strings.HasPrefix(text, "rustc-LLVM ERROR: "):
		r.blame(Infrastructure, Finding{Message: text})
	case strings.HasPrefix(body, "process didn't exit"):
		// Only the compiler's death counts: a test that dies is the code's fault.
		if _, signal, ok := strings.Cut(body, "` (signal: "); ok && strings.HasPrefix(r.before(3), "error: could not compile") {
			r.blame(Infrastructure, Finding{Message: "rustc ended with signal " + strings.TrimSuffix(signal, ")")})
		}
	default:
		f, isHeading := parseRustcHeading(text, place{})
		if cause, known := cargoCause(f.Message); isHeading && known {
			r.cause = cause
			r.message.add(f.Message)
			return watch
		}
	}
	return pass
}

// blameUsage reports the complaint above cargo's usage, which any program could have worded.
func (r *cargoFailureReader) blameUsage() {
	for n := 1; n < lookBehind; n++ {
		if message, ok := strings.CutPrefix(r.before(n), "error: "); ok {
			r.blame(Setup, Finding{Message: message})
			return
		}
	}
}

func (r *cargoFailureReader) flush() {
	if r.message.empty() {
		return
	}
	f := Finding{Message: r.message.String()}
	r.message.reset()
	if r.cause != Code {
		r.blame(r.cause, f)
	} else if strings.Contains(f.Message, "failed to read `") && strings.Contains(f.Message, "Cargo.toml`") {
		r.blame(Setup, f)
	} else if strings.Contains(f.Message, "No space left on device (os error") {
		r.blame(Infrastructure, f)
	}
}

// cargoCause knows the messages that are firm evidence. With Code it asks to see their causes.
func cargoCause(message string) (cause Cause, known bool) {
	if hasAnyPrefix(message, "internal compiler error", "the compiler unexpectedly panicked", "rustc interrupted by SIG") {
		return Infrastructure, true
	}
	if _, ok := cutAnyPrefix(message,
		"could not find `Cargo.toml`", "failed to parse manifest at", "failed to load manifest for", "manifest path `",
		"failed to parse lock file", "could not load Cargo configuration", "no such command: `", "package ID specification `",
		"no matching package named `", "failed to select a version for", "no test target named `", "no bin target named `",
		"no example target named `", "no bench target named `", "no library targets found", "none of the selected packages contains",
		"Unrecognized option: '", "unknown codegen option", "invalid message format specifier", "profile `", "linker `",
		"current package believes it's in a workspace", "error reading Clippy's configuration",
	); ok {
		return Setup, true
	}
	has := func(prefix, part string) bool {
		return strings.HasPrefix(message, prefix) && strings.Contains(message, part)
	}
	if has("couldn't read ", ".rs") || has("the package '", "does not contain th") || has("toolchain '", "is not install") ||
		has("'cargo-", "is not installed") {
		return Setup, true
	}
	_, known = cutAnyPrefix(message,
		"failed to get `", "failed to write", "could not write output", "failed to create", "failed to build archive", "couldn't create a temp dir")
	return Code, known
}

// rustfmtTool reads cargo fmt --check.
func rustfmtTool() tool {
	return tool{
		name:    "cargo-fmt",
		aliases: []string{"rustfmt"},
		starts:  []string{"Diff in "},
		lines:   func(s *sink) lineReader { return &rustfmtReader{sink: s} },
	}
}

type rustfmtReader struct {
	*sink
	// at moves over the lines of context to the first that differs.
	at place
}

func (r *rustfmtReader) line(text string) claim {
	if r.at.file != "" && (text == "" || text[0] == ' ') {
		r.at.line++
		return hold
	}
	r.flush()
	where, ok := strings.CutPrefix(strings.TrimSuffix(text, ":"), "Diff in ")
	at, found := parsePlace(strings.Replace(where, " at line ", ":", 1))
	if !ok || !found || !strings.HasSuffix(at.file, ".rs") {
		return pass
	}
	r.at = at
	return hold
}

func (r *rustfmtReader) flush() {
	if r.at.file != "" {
		r.add(r.at.finding("not formatted; run cargo fmt"))
	}
	r.at = place{}
}
