package parsers

import (
	"strings"

	"github.com/tidwall/gjson"
)

// goBuildTool reads the go command and the "file.go:line:column: message" that
// the compiler, vet, gofmt, staticcheck and golangci-lint share.
func goBuildTool() tool {
	return tool{
		name:     "go-build",
		starts:   []string{"go: ", "pattern ", "stat ", "no Go files in ", "usage: go", "Usage: staticcheck ", "lstat ", "-: ", "no packages to ", "found packages ", "Run 'go help' for usage."},
		contains: []string{".go:", "go.mod:", "go.work:", "/compile: signal: ", "/link: signal: ", "/vet: signal: ", "import cycle not allowed"},
		lines:    func(s *sink) lineReader { return &goBuildReader{sink: s} },
	}
}

// goVetTool reads go vet -json; its text is goBuildTool's.
func goVetTool() tool {
	return tool{
		name:    "go-vet",
		shapes:  []shape{{"*[]", "posn"}},
		objects: func(s *sink) objectReader { return goVetReader{s} },
	}
}

type goBuildReader struct {
	*sink
	// pending has a File while the indented lines that explain it may follow.
	pending Finding
	message excerpt
}

func (r *goBuildReader) line(text string) claim {
	if r.pending.File != "" && strings.HasPrefix(text, "\t") && r.pending.Code == "" {
		r.message.add(text)
		return hold
	}
	r.flush()
	if strings.HasSuffix(text, ": import cycle not allowed") {
		r.addImportCycle(text)
		return take
	}
	if text != unindent(text) {
		return pass
	}
	// The log package prints a file and a line too, but never a column.
	if at, message, ok := cutGoPlace(strings.TrimPrefix(text, "vet: ")); ok && (at.column > 0 || goLinterOf(message) != "" && r.exists(at.file)) {
		r.pending = at.finding("")
		r.pending.Code = goLinterOf(message)
		r.message.add(message)
		return hold
	}
	return r.readCommandError(text)
}

func (r *goBuildReader) readCommandError(text string) claim {
	f := Finding{Message: text}
	at, message, placed := cutPlace(strings.TrimPrefix(text, "go: "))
	_, isUsage := cutAnyPrefix(text, "usage: go ", "usage: gofmt ", "Usage: staticcheck ")
	switch {
	case placed && (strings.HasSuffix(at.file, "go.mod") || strings.HasSuffix(at.file, "go.work")) && strings.Contains(r.before(1), "go: errors parsing"):
		r.blame(Setup, at.finding(message))
	case strings.HasPrefix(text, "found packages "):
		packages, dir, _ := strings.Cut(text, ") in ")
		file := packages[strings.LastIndexByte(packages, '(')+1:]
		r.asGuess().addTraced(f, stack{{file: dir + "/" + file}})
	case isUsage && isGoFlagError(r.before(1)), text == "Run 'go help' for usage.":
		r.asGuess().blame(Setup, Finding{Message: r.before(1)})
	case isGoSetupError(strings.TrimSuffix(strings.TrimPrefix(text, "-: "), " (compile)")): // As staticcheck quotes it.
		// A test that runs go may print the same, and then its failure is heard first.
		r.asGuess().blame(Setup, f)
	case strings.Contains(text, "/pkg/tool/") && strings.Contains(text, ": signal: "):
		r.asGuess().blame(Infrastructure, f)
	default:
		return pass
	}
	return take
}

func isGoSetupError(text string) bool {
	if rest, ok := cutAnyPrefix(text, "go: ", "pattern "); ok {
		return containsAny(rest, "go.mod file not found", "cannot find main module", "does not contain main module",
			"updates to go.mod needed", "requires go >= ", "inconsistent vendoring", "-race requires cgo",
			"error reading go.mod", "cannot load module", "no such file or directory", "unsupported GOOS/GOARCH")
	}
	if hasAnyPrefix(text, "stat ", "lstat ") {
		return strings.HasSuffix(text, ": directory not found") || strings.HasSuffix(text, ": no such file or directory")
	}
	return strings.HasPrefix(text, "no Go files in ") || text == "no packages to test" || text == "no packages to vet"
}

// isGoFlagError reports whether text is the flag package's complaint.
func isGoFlagError(text string) bool {
	_, ok := cutAnyPrefix(text, "flag provided but not defined: ", "flag needs an argument: ", `invalid value "`, `invalid boolean value "`)
	return ok
}

// addImportCycle reads the last line of a cycle, "imports B from a.go: ...", where the line above names a.go's package.
func (r *goBuildReader) addImportCycle(text string) {
	step := strings.TrimSuffix(unindent(text), ": import cycle not allowed")
	_, file, _ := strings.Cut(step, " from ")
	importer, _ := cutAnyPrefix(unindent(r.before(1)), "imports ", "package ")
	importer, _, _ = strings.Cut(importer, " ")
	r.addTraced(Finding{Message: "import cycle not allowed: " + importer + " " + step}, goPackageFiles(importer, place{file: file}))
}

func (r *goBuildReader) flush() {
	f := r.pending
	if f.File == "" {
		return
	}
	f.Message = r.message.String()
	r.pending = Finding{}
	r.message.reset()
	if strings.HasPrefix(f.Message, "missing go.sum entry") {
		r.blame(Setup, f)
	} else {
		r.add(f)
	}
}

// goLinterOf returns the "(SA4000)" or "(errcheck)" that ends a linter's message, without brackets.
func goLinterOf(message string) string {
	word := lastWord(message)
	name := strings.Trim(word, "()")
	if word != "("+name+")" || len(name) < 3 || strings.ContainsAny(name, `.,*[]"'=:`) {
		return ""
	}
	return name
}

type goVetReader struct{ *sink }

func (r goVetReader) object(o object) bool {
	at, found := parsePlace(o.text("posn"))
	// A related place is an element of a diagnostic, not one itself.
	if !found || gjson.GetBytes(o.enclosing, "posn").Exists() {
		return false
	}
	r.add(at.finding(o.text("message")))
	return true
}
