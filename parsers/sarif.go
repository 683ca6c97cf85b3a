package parsers

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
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
	var m sarifMembers
	if m.read(o); !m.message.IsObject() {
		return false
	}
	level := m.level.Str
	if !m.isProblem() || o.path != sarifResult && level != "error" {
		return true
	}
	f := m.finding()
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

// sarifMembers are those of a result or a notification that a finding is made of.
type sarifMembers struct {
	message, level, kind, baseline, suppressions, locations, ruleID, rule gjson.Result
}

func (m *sarifMembers) read(o object) {
	o.pick([]string{"message", "level", "kind", "baselineState", "suppressions", "locations", "ruleId", "rule"},
		&m.message, &m.level, &m.kind, &m.baseline, &m.suppressions, &m.locations, &m.ruleID, &m.rule)
}

func (m *sarifMembers) isProblem() bool {
	if m.kind.Str == "pass" || m.kind.Str == "notApplicable" || m.baseline.Str == "absent" {
		return false
	}
	if !m.suppressions.Exists() {
		return true
	}
	first := m.suppressions.Get("0")
	return !first.Exists() || cmp.Or(first.Get("status").Str, "accepted") != "accepted"
}

func (m *sarifMembers) finding() Finding {
	var artifact, region, line, column gjson.Result
	object{Result: m.locations.Get("0.physicalLocation")}.pick([]string{"artifactLocation", "region"}, &artifact, &region)
	object{Result: region}.pick([]string{"startLine", "startColumn"}, &line, &column)
	f := Finding{
		File: artifact.Get("uri").Str, Line: int(line.Num), Column: int(column.Num),
		Code: m.ruleID.Str, Message: m.message.Get("text").Str,
	}
	if file, err := url.PathUnescape(f.File); err == nil && !strings.HasPrefix(f.File, "file:") {
		f.File = file
	}
	if f.Code == "" {
		f.Code = m.rule.Get("id").Str
	}
	if f.Message == "" {
		f.Message = cmp.Or(m.message.Get("markdown").Str, m.message.Get("id").Str)
	}
	if strings.Contains(f.Message, "{0}") {
		// One at a time and once each, so that no message can multiply itself.
		for i, argument := range m.message.Get("arguments").Array() {
			if len(f.Message) <= maxMessage {
				f.Message = strings.Replace(f.Message, "{"+strconv.Itoa(i)+"}", argument.Str, 1)
			}
		}
	}
	return withLintRule(f)
}
