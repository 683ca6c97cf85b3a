package parsers

import "github.com/tidwall/gjson"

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
	var line, column, rule, message, severity gjson.Result
	o.pick([]string{"line", "column", "ruleId", "message", "severity"}, &line, &column, &rule, &message, &severity)
	f := Finding{
		File: o.outerText("filePath"), Line: int(line.Num), Column: int(column.Num),
		Code: rule.Str, Message: message.Str,
	}
	if f.File == "" || f.Message == "" {
		return false
	}
	if severity.Num != errorLevel {
		f.Severity = Warning
	}
	r.add(withLintRule(f))
	return true
}
