package parsers

import (
	"path"
	"strings"
)

const clangCrash = "PLEASE submit a bug report to "

// gccTool reads gcc and clang, and gcc's -fdiagnostics-format=json.
func gccTool() tool {
	return tool{
		name:    "gcc",
		aliases: []string{"clang"},
		starts: []string{
			"In file included from ", "cc1", "virtual memory exhausted", "LLVM ERROR: out of memory", clangCrash,
			"error: invalid value '", "error: unknown warning option '-W",
		},
		contains: []string{
			": error: ", ": warning: ", ": note: ", ": fatal error: ", ": internal compiler error: ", ":   required from ", ": Error: ",
		},
		lines:   func(s *sink) lineReader { return &gccReader{sink: s} },
		shapes:  []shape{{"[]", "locations"}},
		objects: func(s *sink) objectReader { return &gccReader{sink: s} },
	}
}

type gccReader struct {
	*sink
	// pending is in a header outside the project, and waits for a note that leads back into it.
	pending Finding
	// frames lead to the diagnostic: gcc prints them before it, clang after.
	frames stack
	// includer is where the project last included a header.
	includer place
}

func (r *gccReader) line(text string) claim {
	if rest, ok := strings.CutPrefix(text, "In file included from "); ok {
		return r.readIncluder(rest)
	}
	if rest, ok := strings.CutPrefix(unindent(text), "from "); ok {
		return r.readIncluder(rest)
	}
	at, rest, found := cutPlace(text)
	if !found || !r.isNamed() && !isGccSource(at.file) || containsAny(at.file, " | ", `"`, ": ") {
		return r.readDriver(text)
	}
	level, message, _ := strings.Cut(rest, ": ")
	switch {
	case level == "note":
		if r.pending.Message != "" && containsAny(message, "requested here", "in expansion of", "required here") {
			r.frames.addOuter(at)
		}
	case strings.HasPrefix(rest, "required from "):
		r.flush()
		if !isGccSystemHeader(at.file) {
			r.frames.addOuter(at)
		}
	case level == "internal compiler error":
		r.blame(Infrastructure, at.finding(rest))
	case level == "fatal error" && strings.HasSuffix(message, ": No space left on device"):
		r.blame(Infrastructure, Finding{Message: message})
	case level == "error" || level == "fatal error" || level == "warning" || level == "Error":
		r.report(at, level, message)
	default:
		return pass
	}
	return take
}

func (r *gccReader) readIncluder(where string) claim {
	at, found := parsePlace(strings.TrimRight(where, ":,"))
	if !found {
		return pass
	}
	if !isGccSystemHeader(at.file) {
		r.includer = at
	}
	if strings.HasSuffix(where, ",") {
		return hold
	}
	return take
}

func (r *gccReader) report(at place, level, message string) {
	r.flush()
	f := at.finding(message)
	f.Severity = severityOf(level)
	if open := strings.LastIndex(message, " [-W"); open >= 0 && strings.HasSuffix(message, "]") {
		f.Code = strings.Replace(strings.TrimPrefix(message[open+2:len(message)-1], "-Werror,"), "-Werror=", "-W", 1)
	}
	if isGccSystemHeader(at.file) && !r.exists(at.file) {
		r.pending = f
		return
	}
	r.frames = nil
	r.add(f)
}

func (r *gccReader) flush() {
	if r.pending.Message != "" {
		r.addTraced(r.pending, append(r.frames, r.includer))
		r.pending, r.frames = Finding{}, nil
	}
}

// readDriver reads what the compiler says under its own name.
func (r *gccReader) readDriver(text string) claim {
	program, rest, _ := strings.Cut(text, ": ")
	message, isError := cutAnyPrefix(rest, "error: ", "fatal error: ")
	switch {
	case program == "virtual memory exhausted" || text == "LLVM ERROR: out of memory":
		r.blame(Infrastructure, Finding{Message: text})
	case strings.HasPrefix(text, clangCrash) && strings.Contains(text, "preprocessed source"):
		r.blame(Infrastructure, Finding{Message: "clang crashed"})
	case program == "error" && containsAny(rest, "' in '-std=", "unknown warning option '-W"):
		r.blame(Setup, Finding{Message: rest})
	case !isGccProgram(program):
		return pass
	case containsAny(rest, "internal compiler error", "out of memory allocating", "signal terminated program", "command failed due to signal", "No space left on device"):
		r.blame(Infrastructure, Finding{Message: text})
	case isError && containsAny(message, "unrecognized ", "unknown argument", "unsupported option", "o such file or directory",
		"no input files", "missing argument", "missing filename", "argument to ", "invalid value", "bad value", "cannot execute", "cannot specify", ": no option "):
		r.blame(Setup, Finding{Message: text})
	default:
		return pass
	}
	return take
}

// object reads a diagnostic of gcc's JSON.
func (r *gccReader) object(o object) bool {
	caret := object{Result: o.Get("locations.0.caret")}
	if o.text("kind") == "" || caret.text("file") == "" {
		return false
	}
	r.report(place{caret.text("file"), caret.number("line"), caret.number("column")}, o.text("kind"), o.text("message"))
	return true
}

func isGccSource(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".c", ".h", ".cc", ".hh", ".cpp", ".hpp", ".cxx", ".hxx", ".c++", ".cppm", ".tcc", ".ipp", ".inc", ".inl", ".m", ".mm", ".s", ".cu":
		return true
	}
	return isGccSystemHeader(file)
}

func isGccSystemHeader(file string) bool {
	return strings.HasPrefix(file, "/") && strings.Contains(file, "/include/")
}

// isGccProgram knows a compiler under any directory, target and version, as in "x86_64-linux-gnu-gcc-12".
func isGccProgram(program string) bool {
	name := strings.TrimRight(strings.TrimSuffix(path.Base(program), ".exe"), "0123456789.-")
	switch name[strings.LastIndexByte(name, '-')+1:] {
	case "gcc", "g++", "cc", "c++", "cc1plus", "clang", "clang++":
		return !strings.Contains(program, " ")
	}
	return false
}
