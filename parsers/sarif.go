package parsers

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
)

const (
	sarifRun    = "runs[]"
	sarifResult = "runs[].results[]"
	sarifRule   = "*rules[]"
	// maxSarifRules bounds the rules whose level is remembered, and maxSarifID their names.
	maxSarifRules = 20_000
	maxSarifID    = 256
)

// sarifTool reads SARIF 2.1 from any tool.
func sarifTool() tool {
	return tool{
		name: "sarif",
		shapes: []shape{
			{sarifResult, "message"}, {sarifRule, "defaultConfiguration"}, {sarifRun, "driver"},
			{"runs[].invocations[].toolExecutionNotifications[]", "message"},
			{"runs[].invocations[].toolConfigurationNotifications[]", "message"},
		},
		objects: func(s *sink) objectReader { return &sarifReader{sink: s, levels: map[string]Severity{}} },
	}
}

type sarifReader struct {
	*sink
	// levels has each rule's default. The rules may follow the results, so those without a level wait.
	levels  map[string]Severity
	waiting []candidate
}

func (r *sarifReader) object(o object) bool {
	switch o.path {
	case sarifRun:
		r.flush()
		return true
	case sarifRule:
		id, level := o.text("id"), o.text("defaultConfiguration.level")
		if level != "" && len(r.levels) < maxSarifRules && len(id) <= maxSarifID {
			r.levels[strings.Clone(id)] = severityOf(level)
		}
		return true
	}
	if !o.Get("message").IsObject() {
		return false
	}
	level := o.text("level")
	if !isSarifProblem(o) || o.path != sarifResult && level != "error" {
		return true
	}
	f := sarifFinding(o)
	if level != "" {
		f.Severity = severityOf(level)
	} else if f.Severity = r.levels[f.Code]; f.Severity == "" && len(r.waiting) < MaxFindings {
		r.waiting = append(r.waiting, (&candidate{Finding: f}).detached())
		return true
	}
	f.Severity = cmp.Or(f.Severity, Warning)
	r.add(f)
	return true
}

func (r *sarifReader) flush() {
	for i := range r.waiting {
		f := r.waiting[i].Finding
		f.Severity = cmp.Or(r.levels[f.Code], Warning)
		r.add(f)
	}
	r.waiting = nil
	clear(r.levels)
}

func isSarifProblem(o object) bool {
	if kind := o.text("kind"); kind == "pass" || kind == "notApplicable" || o.text("baselineState") == "absent" {
		return false
	}
	first := o.Get("suppressions.0")
	return !first.Exists() || cmp.Or(first.Get("status").Str, "accepted") != "accepted"
}

func sarifFinding(o object) Finding {
	where := object{Result: o.Get("locations.0.physicalLocation")}
	f := Finding{
		File: where.text("artifactLocation.uri"), Line: where.number("region.startLine"), Column: where.number("region.startColumn"),
		Code: o.text("ruleId"), Message: o.text("message.text"),
	}
	if file, err := url.PathUnescape(f.File); err == nil && !strings.HasPrefix(f.File, "file:") {
		f.File = file
	}
	if f.Code == "" {
		f.Code = o.text("rule.id")
	}
	if f.Message == "" {
		f.Message = cmp.Or(o.text("message.markdown"), o.text("message.id"))
	}
	if strings.Contains(f.Message, "{0}") {
		// One at a time and once each, so that no message can multiply itself.
		for i, argument := range o.Get("message.arguments").Array() {
			if len(f.Message) <= maxMessage {
				f.Message = strings.Replace(f.Message, "{"+strconv.Itoa(i)+"}", argument.Str, 1)
			}
		}
	}
	if f.Code != "" {
		f.Message += " (" + f.Code + ")"
	}
	return f
}
