package parsers

// findingsJSONTool reads findings in the verdict's own shape, which lets a small
// wrapper connect any tool.
func findingsJSONTool() tool {
	return tool{
		name:    "findings-json",
		rank:    guessed,
		shapes:  []shape{{"[]", "message"}, {"findings[]", "message"}},
		objects: func(s *sink) objectReader { return findingsJSONReader{s} },
	}
}

type findingsJSONReader struct{ *sink }

func (r findingsJSONReader) object(o object) bool {
	f := Finding{
		File: o.text("file"), Line: o.number("line"), Column: o.number("column"),
		Severity: severityOf(o.text("severity")), Code: o.text("code"), Message: o.text("message"),
	}
	// Any API's reply may be a list of objects with a message.
	if f.Message == "" || f.File == "" && o.path == "[]" && !r.isNamed() {
		return false
	}
	r.add(f)
	return true
}
