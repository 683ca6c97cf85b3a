package observe

import (
	"bytes"
	"io/fs"
	"math"
	"os"
	"path"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/paths"
	"github.com/hyperfixer/hyperfixer/runner/internal/trace"
)

// maxLinks is how many links Linux follows in one path.
const maxLinks = 40

// Recorder gathers a gate's accesses while it runs. It sees each before the
// kernel does, so it knows what was there before the gate wrote.
type Recorder struct {
	places  *Places
	top     string
	seen    map[trace.Access]int // until which count of changes a repeat says nothing new
	changes int
	dirs    map[string]string // as they were named, to where they lead
	touches map[string]*touch // by path without links
	ranGit  bool
	leftOut map[string][]string // of listings, once concluded
}

// touch is what the gate did to one path.
type touch struct {
	before   fs.FileInfo // at the first touch; nil if it was absent
	observed bool
	read     bool // its earlier content
	written  bool
	ensured  bool     // mkdir was tried, so the gate does not care whether it was there
	entered  bool     // a path led through it
	volatile bool     // it counts, but need not hold still
	climbed  bool     // it was reached by ".." from inside the checkout
	names    []string // at the first listing
}

// NewRecorder returns a Recorder for a gate in the checkout at top.
func NewRecorder(top string, places *Places) *Recorder {
	return &Recorder{
		places: places, top: top,
		seen: map[trace.Access]int{}, dirs: map[string]string{"": ""}, touches: map[string]*touch{},
	}
}

// Record takes one access. It is not safe for concurrent use.
func (r *Recorder) Record(a trace.Access) {
	if a.Op == trace.Write || a.Op == trace.Update || a.Op == trace.MakeDirectory {
		r.changes++
	} else if until, seen := r.seen[a]; seen && r.changes <= until {
		return
	}
	if isKernelPath(a.Path) {
		return
	}
	resolved, now := r.walk(a.Path, a.Follow, 0)
	if r.seen[a] = math.MaxInt; now == nil { // what is absent may yet be made a link
		r.seen[a] = r.changes
	}
	t := r.touches[resolved]
	if t == nil {
		return
	}
	t.climbed = t.climbed || paths.Within(r.top, a.Path) && !paths.Within(r.top, path.Clean(a.Path))
	t.observed = t.observed || a.Op != trace.Write && a.Op != trace.MakeDirectory
	if opens := a.Op == trace.Read || a.Op == trace.Execute || a.Op == trace.Update; opens && !t.written {
		t.read = now != nil && now.Mode().IsRegular()
	}
	switch a.Op {
	case trace.Write, trace.Update:
		if t.written = true; now != nil && !now.Mode().IsRegular() {
			r.forgetPaths()
		}
	case trace.MakeDirectory:
		t.ensured, t.written = true, t.written || now == nil
	case trace.List:
		if t.names == nil && !r.places.isVolatile(resolved) {
			t.names = readNames(resolved)
		}
	case trace.Execute:
		r.ranGit = r.ranGit || path.Base(resolved) == "git"
		// The kernel opens an interpreter with no call of the program's.
		if now != nil && now.Mode().IsRegular() {
			if interpreter := interpreterOf(resolved); path.IsAbs(interpreter) {
				r.Record(trace.Access{Path: interpreter, Op: trace.Execute, Follow: true})
			}
		}
	case trace.Probe, trace.Read:
	}
}

// forgetPaths is for when a link or a directory is replaced: paths through it may come to lead elsewhere.
func (r *Recorder) forgetPaths() {
	r.seen, r.dirs = map[trace.Access]int{}, map[string]string{"": ""}
}

// walk resolves a path as the kernel will, observing each link on the way. If
// something short of the end is missing, it observes that and returns "".
func (r *Recorder) walk(name string, follow bool, links int) (resolved string, now fs.FileInfo) {
	trimmed := strings.TrimRight(name, "/")
	if trimmed == "" || links > maxLinks {
		return "", nil
	}
	slash := strings.LastIndexByte(trimmed, '/')
	parent, ok := r.directory(strings.TrimRight(trimmed[:slash], "/"), links)
	if !ok {
		return "", nil
	}
	resolved = path.Clean(parent + trimmed[slash:])
	if isKernelPath(resolved) {
		return "", nil
	}
	now, _ = os.Lstat(resolved)
	t := r.touches[resolved]
	if t == nil {
		t = &touch{before: now}
		r.touches[resolved] = t
	}
	if now == nil || now.Mode()&fs.ModeSymlink == 0 || !follow && trimmed == name {
		return resolved, now
	}
	t.observed = true
	target, _ := os.Readlink(resolved)
	if !path.IsAbs(target) {
		target = parent + "/" + target
	}
	return r.walk(target, true, links+1)
}

// directory returns where a directory's path leads; the root is "".
func (r *Recorder) directory(name string, links int) (string, bool) {
	if resolved, ok := r.dirs[name]; ok {
		return resolved, true
	}
	resolved, now := r.walk(name, true, links)
	if now == nil && resolved != "" && r.places.leadsToVolatile(resolved) {
		return resolved, true // what is sought in it is observed instead
	}
	if now == nil || !now.IsDir() {
		if t := r.touches[resolved]; t != nil {
			t.observed = true
		}
		return "", false
	}
	r.touches[resolved].entered = true
	resolved = strings.TrimSuffix(resolved, "/")
	r.dirs[name] = resolved
	return resolved, true
}

// readNames returns a directory's sorted names, and never nil.
func readNames(dir string) []string {
	entries, _ := os.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func interpreterOf(program string) string {
	file, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	head := make([]byte, 256)
	n, _ := file.Read(head)
	line, _, _ := bytes.Cut(head[:n], []byte("\n"))
	if rest, ok := bytes.CutPrefix(line, []byte("#!")); ok {
		if words := bytes.Fields(rest); len(words) > 0 {
			return string(words[0])
		}
	}
	return ""
}
