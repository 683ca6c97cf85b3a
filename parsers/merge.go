package parsers

// merger builds a Result from the piles of both streams.
type merger struct {
	paths  resolver
	result Result
	// byLine holds what was accepted at each file and line.
	byLine map[place][]*candidate
	// cause is that of the first accepted finding that has one.
	cause Cause
}

// merge hears the ranks in order until one has an error. For a tool that passed
// it hears only the first, since a passing test may print anything.
func (s *Stream) merge(failed bool) Result {
	m := merger{
		paths:  resolver{root: s.options.Root, dir: s.options.Dir, maySearch: failed},
		byLine: map[place][]*candidate{},
	}
	m.paths.learnFrom(&s.stdout.runner, &s.stderr.runner)
	ranks := []rank{named, recognised, guessed, generic}
	if s.options.Parser == "" {
		ranks = ranks[1:]
	}
	if !failed {
		ranks = ranks[:1]
	}
	out, err := &s.stdout.found, &s.stderr.found
	for i, r := range ranks {
		m.accept(&out.errors[r], &err.errors[r])
		if r == generic {
			m.accept(&s.stdout.unplaced, &s.stderr.unplaced)
		}
		if m.result.Total == 0 {
			continue
		}
		if failed && !out.codeAtFault[r] && !err.codeAtFault[r] {
			m.result.Cause = m.cause
		}
		ranks = ranks[:i+1]
		break
	}
	for _, r := range ranks {
		m.accept(&out.warnings[r], &err.warnings[r])
	}
	return m.result
}

func (m *merger) accept(piles ...*pile) {
	for _, p := range piles {
		accepted := 0
		for i := range p.kept {
			c := &p.kept[i]
			if placed := m.place(c); c.needsFile && !placed || m.isDuplicate(c) {
				continue
			}
			if accepted++; m.cause == Code {
				m.cause = c.cause
			}
			if len(m.result.Findings) < MaxFindings {
				m.result.Findings = append(m.result.Findings, c.Finding)
			}
		}
		// If all that were kept are duplicates or noise, so are the rest.
		if accepted > 0 {
			m.result.Total += accepted + p.total - len(p.kept)
		}
	}
}

// place settles c's place, and reports whether the project has that file.
func (m *merger) place(c *candidate) (exists bool) {
	for _, frame := range c.frames {
		if file, ok := m.paths.resolve(frame.file, c.scope); ok {
			c.File, c.Line, c.Column = file, frame.line, frame.column
			return true
		}
	}
	if c.File, exists = m.paths.resolve(c.File, c.scope); !exists && c.rustTest != "" {
		if at := m.paths.rustTestDeclaration(c.rustTest); at.file != "" {
			c.File, exists = m.paths.locate(at.file)
			c.Line, c.Column = at.line, 0
		}
	}
	return exists
}

// isDuplicate reports whether c was accepted already: word for word, or in
// another format, as when a tool prints both text and a report.
func (m *merger) isDuplicate(c *candidate) bool {
	line := place{file: c.File, line: c.Line}
	for _, other := range m.byLine[line] {
		reworded := other.tool != c.tool && c.Line > 0 && agree(c.Column, other.Column) && agree(c.Code, other.Code)
		if reworded || other.Finding == c.Finding {
			return true
		}
	}
	m.byLine[line] = append(m.byLine[line], c)
	return false
}

// agree reports whether two values are equal or one is missing.
func agree[T comparable](a, b T) bool {
	var missing T
	return a == b || a == missing || b == missing
}
