//go:build !(linux && (amd64 || arm64))

package trace

// Tracer traces nothing on this system.
type Tracer struct{}

// New returns a Tracer.
func New(func(Access)) *Tracer { return &Tracer{} }

// Available reports whether this process may trace its children.
func Available() bool { return false }

// Hindrance finds none.
func Hindrance(string) string { return "" }

// Attach does nothing.
func (*Tracer) Attach() {}

// Finish reports that tracing was refused.
func (*Tracer) Finish() Outcome { return Outcome{Refused: true} }
