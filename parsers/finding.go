package parsers

// Severity says whether a finding is one that makes its tool fail.
type Severity string

// The severities. Whatever a tool ranks below an error is a warning.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one problem that a tool reported.
type Finding struct {
	// File is slash-separated and relative to the project root.
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	Column   int      `json:"column,omitempty"`
	Severity Severity `json:"severity,omitempty"`
	Code     string   `json:"code,omitempty"`
	// Message is plain UTF-8 and may have several lines.
	Message string `json:"message"`

	// Seed, Path and Counterexample replay a failed property, as its tool printed them.
	Seed           string `json:"seed,omitempty"`
	Path           string `json:"path,omitempty"`
	Counterexample string `json:"counterexample,omitempty"`
}
