package shell

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// places is the directories that the shell may be in. It is never changed in place.
type places []string

const (
	// unknown is a directory that only running the line would tell.
	unknown = ""
	// maxPlaces bounds the set, which each conditional cd can double.
	maxPlaces = 32
)

func (p places) and(others places) places {
	for _, dir := range others {
		if len(p) >= maxPlaces && !slices.Contains(p, dir) {
			dir = unknown
		}
		if !slices.Contains(p, dir) {
			p = append(slices.Clip(p), dir)
		}
	}
	return p
}

func (p places) orUnknown() places {
	if len(p) == 0 {
		return places{unknown}
	}
	return p
}

// enter follows a path. Where the directory is missing now, cd may fail.
func (p places) enter(path word) (o outcome) {
	if !path.known {
		return outcome{p.and(places{unknown}), p}
	}
	for _, from := range p {
		to := unknown
		if from != unknown || filepath.IsAbs(path.text) {
			to = paths.From(from, path.text)
		}
		o.passed = o.passed.and(places{to})
		if info, err := os.Stat(to); err != nil || !info.IsDir() {
			o.failed = o.failed.and(places{from})
		}
	}
	return o
}

// chdir follows a path as a program does: links come before "..", unlike in cd.
func (p places) chdir(path word) (to places) {
	for _, from := range p {
		if path.known && from != unknown && !filepath.IsAbs(path.text) {
			if target, err := filepath.EvalSymlinks(from + string(filepath.Separator) + path.text); err == nil {
				to = to.and(places{target})
				continue
			}
		}
		to = to.and(places{from}.enter(path).passed)
	}
	return to
}

// outcome is where the shell may be after a command, by the command's status.
type outcome struct{ passed, failed places }

func stay(at places) outcome { return outcome{at, at} }

func (o outcome) either() places { return o.passed.and(o.failed) }

// history is what cd - and popd return to.
type history struct {
	previous places
	stack    []places
}

func (h *history) move(builtin string, args []word, at places) outcome {
	_, operands := options{}.leading(args)
	var o outcome
	switch {
	case builtin == "popd" && len(h.stack) > 0 && len(args) == 0:
		o.passed, h.stack = h.stack[len(h.stack)-1], slices.Clip(h.stack[:len(h.stack)-1])
	case builtin == "cd" && len(operands) == 0:
		o = at.enter(home())
	case len(operands) == 0:
		o = at.enter(word{})
	case operands[0].text == "-":
		o.passed = h.previous.orUnknown()
	default:
		o = at.enter(operands[0])
	}
	if builtin == "pushd" {
		h.stack = append(h.stack, at)
	}
	h.previous = at
	return o
}
