package parsers

import (
	"maps"
	"path/filepath"
	"strings"
)

// maxPackages bounds each list that a runner's output can grow.
const maxPackages = 2048

// scope is what a runner said about where a command runs.
type scope struct {
	// dir is absolute, or relative to the gate's directory.
	dir string
	// pkg is a package whose directory the runner may reveal later, on either stream.
	pkg string
}

// runnerState is what pnpm, turbo, npm and make have said on one stream.
type runnerState struct {
	// lanes are in order of appearance, and byPrefix finds them.
	lanes    []*lane
	byPrefix map[string]*lane
	// pnpm is set once it has said that it runs several packages.
	pnpm bool
	// packageDirs maps a package's name to its directory.
	packageDirs map[string]string
	// failedDirs are where the runner says that a command failed.
	failedDirs []string
	// makeDirs has the directory that each level of make entered last, and
	// makeFailed says which levels have failed.
	makeDirs   [16]string
	makeFailed [16]bool
}

func runnerTriggers() tool {
	return tool{
		starts: []string{"Scope: ", "> ", "npm error location ", "npm error path ", "npm ERR! path ", "make", "gmake"},
		contains: []string{
			"cache miss, executing ", "cache hit, replaying ", "cache bypass, force executing ",
			"command (", `run" failed in `,
		},
	}
}

// route returns the lane of a line, and the line without its prefix.
func (c *channel) route(line string) (*lane, string) {
	if len(c.runner.lanes) > 0 {
		prefix, rest, found := strings.Cut(line, ": ")
		if !found {
			prefix, found = strings.CutSuffix(line, ":")
		}
		if l := c.runner.byPrefix[prefix]; found && l != nil {
			// Copied, or each of many idle lanes would keep a chunk alive.
			return l, strings.Clone(rest)
		}
	}
	return c.main, line
}

func (c *channel) addLane(prefix string, where scope) {
	r := &c.runner
	if r.byPrefix == nil {
		r.byPrefix = map[string]*lane{}
	}
	if r.byPrefix[prefix] == nil && len(r.lanes) < maxPackages && len(prefix) <= maxPath {
		l := &lane{channel: c, scope: where.clone()}
		r.lanes, r.byPrefix[strings.Clone(prefix)] = append(r.lanes, l), l
	}
}

func (s scope) clone() scope { return scope{strings.Clone(s.dir), strings.Clone(s.pkg)} }

// followRunner learns prefixes and directories from a runner's own line.
func (l *lane) followRunner(line string) {
	r := &l.channel.runner
	if len(line) > maxPath {
		return
	}
	switch {
	case strings.HasPrefix(line, "Scope: "):
		r.pnpm = true
	case strings.HasPrefix(line, "> "):
		l.followScript(line[2:])
	case strings.HasPrefix(line, "npm "):
		l.followNpm(line)
	case l.followMake(line), l.followTurbo(line):
	default:
		l.followPnpm(line)
	}
}

// followScript reads "NAME@VERSION SCRIPT", to which pnpm adds the directory.
func (l *lane) followScript(header string) {
	id, rest, _ := strings.Cut(header, " ")
	_, dir, _ := strings.Cut(rest, " ")
	pkg := packageName(id)
	if pkg == id || rest == "" {
		return
	}
	if dir == "" || filepath.IsAbs(dir) {
		l.scope.pkg = strings.Clone(pkg)
	}
	if filepath.IsAbs(dir) {
		l.channel.runner.locate(pkg, dir)
	}
}

// packageName drops the version from "NAME@VERSION".
func packageName(id string) string {
	if at := strings.LastIndexByte(id, '@'); at > 0 && at+1 < len(id) && isDigit(id[at+1]) {
		return id[:at]
	}
	return id
}

func (l *lane) followNpm(line string) {
	r := &l.channel.runner
	if dir, ok := cutAnyPrefix(line, "npm error path ", "npm ERR! path "); ok {
		r.fail(dir)
	} else if dir, ok := strings.CutPrefix(line, "npm error location "); ok {
		r.locate(packageName(strings.TrimPrefix(l.before(1), "npm error workspace ")), dir)
	}
}

// followPnpm reads "DIR SCRIPT$ COMMAND", which announces the prefix "DIR SCRIPT".
func (l *lane) followPnpm(line string) {
	if _, dir, ok := strings.Cut(line, `run" failed in `); ok {
		l.channel.runner.fail(dir)
	} else if prefix, _, ok := strings.Cut(line, "$ "); ok && l == l.channel.main {
		if space := strings.LastIndexByte(prefix, ' '); space > 0 {
			l.channel.addLane(prefix, scope{dir: prefix[:space]})
		}
	}
}

func (l *lane) followTurbo(line string) bool {
	if strings.HasPrefix(line, "cache ") && l == l.channel.main {
		// On GitHub Actions a task has a heading in place of a prefix.
		pkg, _, _ := strings.Cut(strings.TrimPrefix(l.before(1), "::group::"), ":")
		l.scope = scope{pkg: pkg}.clone()
		return true
	}
	if prefix, _, ok := strings.Cut(line, ": cache "); ok {
		pkg, _, _ := strings.Cut(prefix, ":")
		l.channel.addLane(prefix, scope{pkg: pkg})
		return true
	}
	task, rest, ok := strings.Cut(line, "command (")
	pkg, _, isTask := strings.Cut(task, "#")
	if dir, _, closed := strings.Cut(rest, ") "); ok && isTask && closed {
		l.channel.runner.locate(lastWord(pkg), dir)
		return true
	}
	return false
}

func (l *lane) followMake(line string) bool {
	rest, ok := cutAnyPrefix(line, "make", "gmake")
	if !ok {
		return false
	}
	r, level := &l.channel.runner, 0
	if inner, nested := strings.CutPrefix(rest, "["); nested {
		level, rest, _ = cutNumber(inner)
		level, rest = min(level, len(r.makeDirs)-1), strings.TrimPrefix(rest, "]")
	}
	if dir, ok := strings.CutPrefix(rest, ": Entering directory "); ok {
		r.makeDirs[level] = strings.Clone(strings.Trim(dir, "'`"))
		l.scope.dir = r.makeDirs[level]
	} else if strings.HasPrefix(rest, ": Leaving directory ") {
		if l.scope.dir = ""; level > 0 {
			l.scope.dir = r.makeDirs[level-1]
		}
	} else if strings.HasPrefix(rest, ": *** ") {
		r.makeFailed[level] = true
	}
	return strings.HasPrefix(rest, ": ")
}

func (r *runnerState) locate(pkg, dir string) {
	if r.packageDirs == nil {
		r.packageDirs = map[string]string{}
	}
	if len(r.packageDirs) < maxPackages && len(pkg) <= maxPath {
		r.packageDirs[strings.Clone(pkg)] = strings.Clone(dir)
	}
}

func (r *runnerState) fail(dir string) {
	// Each is tried for every finding, and the first few are the ones that matter.
	const maxFailedDirs = 16
	if len(r.failedDirs) < maxFailedDirs && filepath.IsAbs(dir) {
		r.failedDirs = append(r.failedDirs, strings.Clone(dir))
	}
}

// learnFrom gives the resolver what both streams said. make, for one, names a
// directory on stdout while the compiler that it runs there writes to stderr.
func (r *resolver) learnFrom(out, err *runnerState) {
	r.packageDirs = map[string]string{}
	for _, state := range [...]*runnerState{out, err} {
		maps.Copy(r.packageDirs, state.packageDirs)
		r.failedDirs = append(r.failedDirs, state.failedDirs...)
	}
	for level := len(out.makeDirs) - 1; level >= 0; level-- {
		if dir := out.makeDirs[level]; dir != "" && (out.makeFailed[level] || err.makeFailed[level]) {
			r.failedDirs = append(r.failedDirs, dir)
		}
	}
}
