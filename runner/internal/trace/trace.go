// Package trace reports the paths that a process tree touches.
//
// On Linux it uses seccomp user notification: the kernel holds each call that
// names a path until the tracer has seen it, and then lets it through unchanged.
// That needs no privilege and no library in the traced program.
package trace

// Op is what a call does with a path.
type Op uint8

// The operations.
const (
	Probe   Op = iota // looks at it without opening it
	Read              // opens it for reading
	Execute           // runs it
	List              // reads a directory's entries
	Write             // makes, replaces or removes it, blind to its content
	Update            // may both read and change it
	MakeDirectory
)

// Access is one call's use of one path.
type Access struct {
	// Path is absolute, and may hold links and "..".
	Path string
	Op   Op
	// Follow is set if a link at the end of the path is followed.
	Follow bool
}

// Outcome says how well a trace went.
type Outcome struct {
	// Refused is set if a command ran without being traced.
	Refused bool
	// Gap names something that the trace could not see through.
	Gap string
	// Hindered names something that tracing kept from working.
	Hindered string
	// MayHaveFailed names something that could have made the command fail.
	MayHaveFailed string
	// Interrupted is set if a signal reached a call while it was held. Without
	// SA_RESTART such a call fails with EINTR, which it otherwise never would.
	Interrupted bool
	// Unrestarted is set if, besides, no program was about that is known to restart its calls.
	Unrestarted bool
}
