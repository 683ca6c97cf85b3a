package config

import (
	"strings"
	"testing"
)

func errorOf(text string) string {
	if _, err := Parse("c.json", []byte(text)); err != nil {
		return err.Error()
	}
	return "no error"
}

func expectOneProblem(t *testing.T, text, want string) {
	t.Helper()
	if got := errorOf(text); !strings.Contains(got, want) || strings.Contains(got, "\n") {
		t.Errorf("%.200s:\ngot  %s\nwant %s", text, got, want)
	}
}

func TestBadFiles(t *testing.T) {
	for _, c := range [][2]string{
		{"", "1:1: the config is empty"},
		{"[]", "1:1: config must be a JSON object"},
		{"{}", `1:1: config needs "gates"`},
		{`{"gate": []}`, `1:2: unknown key "gate" in config; did you mean "gates"?`},
		{`{"gates": {}}`, `1:11: "gates" must be an array of gates`},
		{`{"gates": [], "gates": []}`, `1:15: duplicate key "gates"`},
		{`{"gates": [null]}`, "1:12: a gate must be a JSON object"},
		{`{"gates": [{"name": "a"}]}`, `a gate needs "cost"`},
		{`{"gates": [{"name": "", "cost": 1}]}`, `"name" must not be empty`},
		{`{"gates": [{"name": "a", "cost": "1"}]}`, `"cost" must be a number`},
		{`{"gates": [{"name": "a", "cost": 1e999}]}`, `"cost" must be a number`},
		{`{"gates": [], "outDir": "a/.."}`, `"outDir" must be a directory of its own`},
		{`{"gates": [], "cache": {"server": ""}}`, `unknown key "server" in "cache"; expected one of maxSize, remote`},
		{`{"gates": [], "cache": {"remote": "https://me:pw@example.com"}}`, `"remote" must hold no credentials: put such a URL in HYPERFIXER_REMOTE_CACHE`},
		{`{"gates": [], "cache": {"remote": "grpc://example.com"}}`, `"remote" must be a URL such as "https://cache.example.com/project"`},
		{`{"gates": [], "cache": {"maxSize": "2 parsecs"}}`, `"maxSize" must be a positive number of bytes`},
		{`{"gates": [], "cache": {"maxSize": 0}}`, `"maxSize" must be a positive number of bytes`},
		{"\uFEFF{\r\n\"é\": 1 2}", "2:8: invalid JSON: invalid character '2'"},
		{`{"gates": [`, "1:12: invalid JSON"},
		{"\xff\xfe{\x00}\x00", "UTF-16"},
		{"\xfe\xff\x00{\x00}", "UTF-16"},
		{"{\n\"caf\xe9\": 1}", "2:5: the config is not valid UTF-8"},
		{strings.Repeat("[", 10_000_000), "nests deeper than the limit"},
		{strings.Repeat(" ", maxFileSize+1), "larger than the limit of 64 MB"},
	} {
		expectOneProblem(t, c[0], c[1])
	}
}

func TestBadGateFields(t *testing.T) {
	for _, c := range [][2]string{
		{`"comand": ["x"]`, `2:1: unknown key "comand" in a gate; did you mean "command"?`},
		{`"each": "packages/*"`, `2:9: "each" must be "workspace", or an array`},
		{`"each": []`, `"each" must not be empty`},
		{`"each": ["../*"]`, `2:10: "each" must stay inside`},
		{`"each": ["none/*"]`, `2:9: "each" matches nothing`},
		{`"each": "workspace"`, `2:9: "each" matches nothing`},
		{`"dependsOn": ["^lint"]`, `2:15: "dependsOn" has "^lint", but only a gate with "each"`},
		{`"each": ["."], "dependsOn": ["^lnt"]`, `no gate with "each" is named "lnt"; did you mean "lint"?`},
		{`"outputs": ["dist", "/tmp/x"]`, `2:21: "outputs" has "/tmp/x", which is not a relative path`},
		{`"dir": "a", "outputs": ["../../x"]`, "not a relative path inside the project"},
		{`"outputs": ["{..,a}/x"]`, "not a relative path inside the project"},
		{`"outputs": ["auto"]`, `is for "inputs" only`},
		{`"outputs": ["**"]`, "covers the whole project"},
		{`"outputs": ["./**/*"]`, "covers the whole project"},
		{`"dir": "a", "outputs": [".."]`, "covers the whole project"},
		{`"outputs": [".git/hooks/*"]`, "covers .git"},
		{`"outputs": ["*.json"]`, "covers the config itself"},
		{`"perFile": true, "command": ["x"], "inputs": "auto"`, `2:12: "perFile" needs {changed}`},
		{`"perFile": true, "command": ["x", "{changed}"]`, `"perFile" needs "inputs" or "files"`},
		{`"perFile": true, "command": ["x", "{changed}"], "files": ["a"], "outputs": ["b"]`, `"perFile" excludes "outputs"`},
		{`"command": "x"`, `2:12: "command" must be an array of strings`},
		{`"command": ["x", 1]`, `2:18: "command" must be an array of strings`},
		{`"command": []`, `"command" must not be empty`},
		{`"command": [""]`, `"command" must start with a program`},
		{`"command": ["{changed}"]`, `"command" must start with a program`},
		{`"command": ["x\u0000"]`, "NUL"},
		{`"fixCommand": ["sh", "-c", "chk {changed}"]`, `"$@": ["sh", "-c", "tool \"$@\"", "sh", "{changed}"]`},
		{`"parser": "eslint-jsn"`, `unknown parser "eslint-jsn"; did you mean "eslint-json"?`},
		{`"enabled": "false"`, `"enabled" must be a boolean`},
		{`"timeoutMs": 0`, `"timeoutMs" must be a positive number`},
		{`"dir": "/a"`, `"dir" must be a relative path`},
		{`"dir": "C:\\a"`, `"dir" must be a relative path`},
		{`"dir": "a/../.."`, `"dir" must be a relative path`},
		{`"env": ["A=1"]`, `"env" must be an object`},
		{`"env": {"A": 1}`, `"A" must be a string`},
		{`"env": {"A=": ""}`, `"A=" is not the name of a variable`},
		{`"env": {"A": "", "\u0041": ""}`, `2:18: duplicate key "A"`},
		{`"inputs": "src"`, `"inputs" must be an array of strings, or "auto"`},
		{`"inputs": ["a", "src/{a"]`, `2:17: "inputs" has an invalid glob`},
		{`"inputs": ["!"]`, "it is empty"},
		{`"inputs": ["src\\**"]`, "not by a backslash"},
		{`"files": ["` + strings.Repeat("{a,b}", 13) + `"]`, "more than 4096 patterns"},
		{`"dependsOn": ["lnt"]`, `2:15: gate "lint" depends on unknown gate "lnt"; did you mean "lint"?`},
		{`"dependsOn": ["lint"]`, "2:15: dependency cycle: lint -> lint"},
	} {
		expectOneProblem(t, `{"gates": [{"name": "lint", "cost": 1,`+"\n"+c[0]+"}]}", c[1])
	}
}

func TestProblemsAreCollectedInFileOrder(t *testing.T) {
	got := errorOf(`{"gates": [
{"name": "é", "cost": 1},
{"name": "é", "cost": true},
], "failFast": 1}`)
	want := `c.json:3:10: duplicate gate name "é"
c.json:3:23: "cost" must be a number
c.json:4:16: "failFast" must be a boolean`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestARepeatedMistakeIsCounted(t *testing.T) {
	got := errorOf(strings.ReplaceAll(manyGates(10_000), `"cost"`, `"dependsOn": ["test:q"], "cost"`))
	if !strings.HasSuffix(got, "\nc.json: 9950 more problem(s)") || strings.Count(got, "\n") != 50 {
		t.Errorf("got %s", got)
	}
}

func TestCountExpansions(t *testing.T) {
	for glob, want := range map[string]int{
		"a,b": 1, "{a,b}/{c,d,}": 6, "{a,{b,c}{d,e}}": 5, `{a\,b}[{,]`: 1, "[]{]{a,b}": 2, strings.Repeat("{a,b}", 12): 4096,
	} {
		if got := countExpansions(glob); got != want {
			t.Errorf("%s: got %d, want %d", glob, got, want)
		}
	}
}
