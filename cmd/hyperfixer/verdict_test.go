//go:build unix

package main_test

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// verdict checks fields of a verdict as JSON, not through the product's types,
// so that a renamed field fails.
func verdict(ts *testscript.TestScript, args []string) {
	file := ".hyperfixer/verdict.json"
	if args[0] == "-in" && len(args) > 2 {
		file, args = args[1], args[2:]
	}
	text := ts.ReadFile(file)
	for _, claim := range args {
		if got, ok := holds(ts, json.RawMessage(text), claim); !ok {
			ts.Fatalf("want %s, got %.500s, in:\n%.3000s", claim, got, text)
		}
	}
}

func result(ts *testscript.TestScript, args []string) {
	claims := []string{"gates." + args[0] + ".gate=" + args[0]}
	for _, claim := range args[1:] {
		claims = append(claims, "gates."+args[0]+"."+claim)
	}
	verdict(ts, claims)
}

// holds judges PATH=TEXT, PATH~REGEXP or their negations with != and !~.
func holds(ts *testscript.TestScript, document json.RawMessage, claim string) (got string, ok bool) {
	at := strings.IndexAny(claim, "=~")
	if at < 0 || !json.Valid(document) {
		ts.Fatalf("cannot check %q in:\n%.3000s", claim, document)
	}
	path, negated := strings.CutSuffix(claim[:at], "!")
	got, want := field(document, strings.Split(path, ".")), claim[at+1:]
	ok = got == want
	if claim[at] == '~' {
		pattern, err := regexp.Compile(want)
		ts.Check(err)
		ok = pattern.MatchString(got)
	}
	if negated {
		return got, !ok && got != absent // a misspelt path must not pass
	}
	return got, ok
}

const absent = "absent"

// field renders the value at path: a string bare, anything else as compact JSON.
func field(value json.RawMessage, path []string) string {
	if len(value) == 0 {
		return absent
	}
	if len(path) == 0 {
		var text string
		if value[0] == '"' && json.Unmarshal(value, &text) == nil {
			return text
		}
		compact, _ := json.Marshal(value) // valid, as part of a valid document
		return string(compact)
	}
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &object) == nil {
		return field(object[path[0]], path[1:])
	}
	var list []json.RawMessage
	if json.Unmarshal(value, &list) != nil {
		return absent
	}
	if path[0] == "length" {
		return strconv.Itoa(len(list))
	}
	var found []string
	for i, item := range list {
		if path[0] == "*" || path[0] == strconv.Itoa(i) || path[0] == field(item, []string{"gate"}) {
			found = append(found, field(item, path[1:]))
		}
	}
	if found == nil {
		return absent
	}
	return strings.Join(found, ",")
}
