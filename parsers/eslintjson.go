package parsers

// eslintJSONTool reads ESLint's formats "json" and "json-with-metadata".
func eslintJSONTool() tool {
	return tool{
		name:    "eslint-json",
		shapes:  []shape{{"[].messages[]", "message"}, {"results[].messages[]", "message"}},
		objects: func(s *sink) objectReader { return eslintJSONReader{s} },
	}
}

type eslintJSONReader struct{ *sink }

func (r eslintJSONReader) object(o object) bool {
	const errorLevel = 2
	f := Finding{
		File: o.outerText("filePath"), Line: o.number("line"), Column: o.number("column"),
		Code: o.text("ruleId"), Message: o.text("message"),
	}
	if f.File == "" || f.Message == "" {
		return false
	}
	if o.number("severity") != errorLevel {
		f.Severity = Warning
	}
	r.add(withLintRule(f))
	return true
}
