package config

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// accepts is a validator for the keywords that the schema uses on values.
func (s *schema) accepts(v gjson.Result) bool {
	if !regexp.MustCompile(s.Pattern).MatchString(v.Str) {
		return false
	}
	switch s.Type {
	case "boolean":
		return v.IsBool()
	case "number":
		return v.Type == gjson.Number && (s.ExclusiveMinimum == nil || v.Num > 0) && v.Num >= float64(s.Minimum)
	case "string":
		return v.Type == gjson.String && len(v.Str) >= s.MinLength
	case "array":
		return v.IsArray() && len(v.Array()) >= s.MinItems && !slices.ContainsFunc(v.Array(), func(item gjson.Result) bool { return !s.Items.accepts(item) })
	case "object":
		for key, value := range v.Map() {
			property := s.Properties[key]
			if property == nil && json.Unmarshal(s.Others, &property) != nil || !property.accepts(value) {
				return false
			}
		}
		return v.IsObject() && !slices.ContainsFunc(s.Required, func(key string) bool { return !v.Get(key).Exists() })
	}
	return slices.Contains(s.Enum, v.Str) || slices.ContainsFunc(s.AnyOf, func(option *schema) bool { return option.accepts(v) })
}

func TestTheSchemaAgreesWithParseAndTheManual(t *testing.T) {
	text, err := Schema()
	var root schema
	if err != nil || json.Unmarshal(text, &root) != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile("../../docs/config.md")
	if err != nil {
		t.Fatal(err)
	}
	path := workspaceOf(t, [][]int{{}})
	values := strings.Fields(`null true 0 5 "" "auto" "workspace" "tsc" "5" [] ["p"] [1] [{}] {} {"A":"b"} {"A":1}`)
	for _, level := range []struct {
		object         *schema
		around, others string
	}{
		{&root, `{%s}`, `"gates": []`},
		{root.Properties["cache"], `{"gates": [], "cache": {%s}}`, ""},
		{root.Properties["gates"].Items, `{"gates": [{"name": "p", "cost": 1}, {%s}]}`,
			`"name": "a", "cost": 1, "command": ["x", "{changed}"], "files": ["a"]`},
	} {
		for key, property := range level.object.Properties {
			if property.Description == "" || !strings.Contains(string(manual), key+"` |") && !strings.Contains(string(manual), "| `"+key+".") {
				t.Errorf("%s lacks a description, or a row in the manual", key)
			}
			for _, value := range values {
				fields := fmt.Sprintf("%q: %s", key, value)
				for other, value := range gjson.Parse("{" + level.others + "}").Map() {
					if other != key {
						fields += fmt.Sprintf(", %q: %s", other, value.Raw)
					}
				}
				config := fmt.Sprintf(level.around, fields)
				_, err := Parse(path, []byte(config))
				isBadUnit := key == "maxSize" && err != nil && value[0] == '"' // the schema does not spell out units
				if root.accepts(gjson.Parse(config)) != (err == nil) && !isBadUnit {
					t.Errorf("%s: the schema disagrees with Parse, which gives %v", config, err)
				}
			}
		}
	}
}
