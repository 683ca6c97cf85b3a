package parsers

// sink is a reader's link to its lane: it takes the findings. Their paths are
// given as printed, and an empty Severity means Error.
type sink struct {
	lane *lane
	tool int
	rank rank
}

// add reports a finding.
func (s *sink) add(f Finding) { s.addTraced(f, nil) }

// addTraced reports a finding at the first frame that is a file of the project.
// If none is, the finding's own place stands.
func (s *sink) addTraced(f Finding, frames stack) {
	s.record(candidate{Finding: f, frames: frames})
}

// blame reports an error that is firm evidence of a cause other than the code.
// The cause counts only if the tool fails and no reader finds an error in the code.
func (s *sink) blame(cause Cause, f Finding) {
	f.Severity = Error
	s.record(candidate{Finding: f, cause: cause})
}

func (s *sink) record(c candidate) {
	c.tool, c.scope = s.tool, s.lane.scope
	s.lane.channel.found.add(s.rank, &c)
}

// asGuess returns a sink for findings that give way to any that are recognised.
func (s *sink) asGuess() *sink { return &sink{lane: s.lane, tool: s.tool, rank: guessed} }

// before returns the nth line before the current one, for n from 1 to 7.
func (s *sink) before(n int) string { return s.lane.before(n) }

// isNamed reports whether the gate names this tool as its parser.
func (s *sink) isNamed() bool { return s.rank == named }

// exists reports whether a printed path leads to a file of the project, as far
// as is known yet. It may cost a system call, so it comes after cheaper checks.
func (s *sink) exists(printed string) bool {
	_, ok := s.lane.channel.paths.resolve(printed, s.lane.scope)
	return ok
}
