package parsers

import (
	"cmp"
	"strings"
)

// ruffShapes selects the items of the formats json, json-lines, gitlab and rdjson.
func ruffShapes() []shape {
	return []shape{{"[]", "noqa_row"}, {"", "noqa_row"}, {"[]", "check_name"}, {"diagnostics[]", "range"}}
}

func (r *ruffReader) object(o object) bool {
	file := cmp.Or(o.text("filename"), o.text("location.path"))
	code := cmp.Or(o.text("code"), o.text("code.value"), o.text("check_name"), "invalid-syntax")
	message := cmp.Or(o.text("message"), strings.TrimPrefix(o.text("description"), code+": "))
	if message == "" || !isPythonFile(file) && !o.Get("noqa_row").Exists() {
		return false
	}
	at := place{
		file,
		cmp.Or(o.number("location.row"), o.number("location.positions.begin.line"), o.number("location.range.start.line")),
		cmp.Or(o.number("location.column"), o.number("location.positions.begin.column"), o.number("location.range.start.column")),
	}
	r.addRule(at, code, message, severityOf(o.text("severity")))
	return true
}
