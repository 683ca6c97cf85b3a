package hashing

import (
	"slices"
	"strings"
)

// rule is what is left of a pattern on reaching a directory. With no segments
// left it has matched that directory, and so everything below.
type rule struct {
	segments      []segment
	exclude       bool
	directoryOnly bool
	// inside is set once the rule has named an opaque directory: it enters those below too.
	inside bool
}

// candidate is an entry that rules are tried on.
type candidate struct {
	name string
	kind kind
	// opaque entries are passed over by wildcards: installed dependencies and caches.
	opaque bool
	// sealed entries are git's and the engine's own: not even a rule that is inside enters them.
	sealed bool
	git    *gitScope
}

func (r rule) same(other rule) bool {
	return r.exclude == other.exclude && r.directoryOnly == other.directoryOnly &&
		r.inside == other.inside && slices.Equal(r.segments, other.segments)
}

// reaches reports whether a wildcard of this rule may stand for c.
func (r *rule) reaches(c *candidate) bool {
	return r.exclude || !c.sealed && (!c.opaque || r.inside)
}

func (r *rule) matches(s segment, c *candidate) bool {
	return s.matches(c.name, foldCase && !r.exclude) && (s.kind == literal || r.reaches(c))
}

// takes reports whether the rule matches c as a file.
func (r *rule) takes(c *candidate) bool {
	segments := r.segments
	if len(segments) == 0 {
		return r.reaches(c)
	}
	switch segments[0].kind {
	case visible:
		return c.git.sees(c)
	case shared:
		return !isMarkdown(c.name) && (c.git.sees(c) || !c.opaque && !c.sealed && c.git.ignored)
	case anyDepth:
		segments = segments[1:]
	}
	return len(segments) == 1 && !r.directoryOnly && r.matches(segments[0], c)
}

// step appends what is left of the rule inside the directory c.
func (r rule) step(c *candidate, next []rule) []rule {
	if len(r.segments) == 0 || r.segments[0].kind == anyDepth {
		if r.reaches(c) {
			next = appendRule(next, r)
		}
		if len(r.segments) == 0 {
			return next
		}
		r.segments = r.segments[1:]
	}
	switch first := r.segments[0]; {
	case first.kind == visible && c.git.sees(c):
		return append(next, r)
	case first.kind == visible || first.kind == shared || !r.matches(first, c):
		return next
	}
	r.segments, r.inside = r.segments[1:], r.inside || c.opaque
	r.directoryOnly = r.directoryOnly && len(r.segments) > 0
	return appendRule(next, r)
}

// appendRule keeps "**/a/**/b" from multiplying in a/a/a. One pattern's rules
// are neighbours, so it looks no further back than a pattern can be long.
func appendRule(rules []rule, r rule) []rule {
	const longestPattern = 16
	for i := len(rules) - 1; i >= max(0, len(rules)-longestPattern) && rules[i].exclude == r.exclude; i-- {
		if rules[i].same(r) {
			return rules
		}
	}
	return append(rules, r)
}

// selection is what is wanted from one directory. The last rule to match an entry decides.
type selection struct {
	rules []rule
	// except is what is not wanted, whatever the rules say.
	except *selection
	// key is equal for equal selections, so that gates share the walk.
	key     string
	whole   bool // the directory counts even when it is empty
	named   bool // every inclusion starts with a literal, so no other entry matters
	shallow bool // no inclusion enters a directory
	usesGit bool
}

// live drops the rules that can no longer decide anything.
func live(rules []rule) []rule {
	for i, r := range slices.Backward(rules) {
		if r.exclude && len(r.segments) == 0 {
			rules = rules[i+1:]
			break
		}
	}
	for len(rules) > 0 && rules[0].exclude {
		rules = rules[1:]
	}
	return rules
}

// newSelection returns nil if the rules select nothing.
func newSelection(rules []rule) *selection {
	if rules = live(rules); len(rules) == 0 {
		return nil
	}
	s := &selection{rules: slices.Clone(rules), named: !foldCase, shallow: true}
	key := make([]byte, 0, 128)
	for _, r := range rules {
		key = appendBool(appendBool(appendBool(key, r.exclude), r.directoryOnly), r.inside)
		for _, segment := range r.segments {
			key = AppendText(append(key, byte(segment.kind)), segment.text)
			s.usesGit = s.usesGit || segment.kind == visible || segment.kind == shared
		}
		s.whole = s.whole || len(r.segments) == 0
		s.shallow = s.shallow && (r.exclude || len(r.segments) > 0 && r.segments[0].kind == shared)
		s.named = s.named && (r.exclude || len(r.segments) > 0 && r.segments[0].kind == literal)
	}
	s.key = string(key)
	return s
}

// less returns the selection without what another takes. Directories that hold
// only that do not count as empty.
func (s *selection) less(except *selection) *selection {
	if s == nil || except == nil {
		return s
	}
	if last := except.rules[len(except.rules)-1]; len(last.segments) == 0 && !last.exclude {
		return nil
	}
	less := *s
	less.except, less.whole, less.key = except, false, s.key+"\x02"+except.key
	return &less
}

func (s *selection) excepts(c *candidate) bool {
	return s.except != nil && s.except.takes(&candidate{name: c.name, kind: c.kind})
}

func (s *selection) takes(c *candidate) bool {
	if s.excepts(c) {
		return false
	}
	for i := len(s.rules) - 1; i >= 0; i-- {
		if s.rules[i].takes(c) {
			return !s.rules[i].exclude
		}
	}
	return false
}

// names reports whether an inclusion spells the name out.
func (s *selection) names(name string) bool {
	return slices.ContainsFunc(s.rules, func(r rule) bool {
		return !r.exclude && len(r.segments) > 0 && r.segments[0] == segment{literal, name}
	})
}

// step returns the selection inside the directory c, or nil if it is not entered.
func (s *selection) step(c *candidate) *selection {
	next := make([]rule, 0, 8)
	for _, r := range s.rules {
		next = r.step(c, next)
	}
	if s.except != nil {
		return newSelection(next).less(s.except.step(&candidate{name: c.name, kind: c.kind}))
	}
	if slices.EqualFunc(next, s.rules, rule.same) {
		return s
	}
	return newSelection(next)
}

// withoutGit selects everything where s would ask git.
func (s *selection) withoutGit() *selection {
	rules := slices.Clone(s.rules)
	for i, r := range rules {
		if len(r.segments) > 0 && r.segments[0].kind == visible {
			rules[i].segments = nil
		}
	}
	return newSelection(rules).less(s.except)
}

func isMarkdown(name string) bool {
	extension := name[strings.LastIndexByte(name, '.')+1:]
	return len(extension) < len(name) && (strings.EqualFold(extension, "md") || strings.EqualFold(extension, "markdown"))
}
