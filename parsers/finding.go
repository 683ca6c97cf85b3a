package parsers

// Finding is one problem that a tool reported.
type Finding struct {
	// File is slash-separated and relative to the project root.
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Code    string `json:"code,omitempty"`
	Message string `json:"message"`
}
