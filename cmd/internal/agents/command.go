package agents

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Flag is an option that the installed command passes to the hook.
type Flag struct{ Name, Value string }

// The launcher looks for npm's native binary from the project upwards, then on
// PATH. It names no path of this machine, starts no Node and downloads nothing.
// It has no single quote or doubled backslash, so every login shell passes it to sh alike.
const (
	npmBinary  = "node_modules/hyperfixer-go-*/bin/hyperfixer"
	pnpmBinary = "node_modules/.pnpm/" + npmBinary
	findBinary = `while :; do for h in "$d"/` + npmBinary + `* "$d"/` + pnpmBinary + `*; do [ -x "$h" ] && exec "$h" "$@"; done; ` +
		`case $d in */*) d=${d%/*};; *) break;; esac; done; command -v hyperfixer >/dev/null && exec hyperfixer "$@"; `
	blockIfMissing = `t="([^\"\]|[\].)*"; grep -Eq "\"command\" *: *\"${t}git${t}(commit|push)" || exit 0; ` +
		`echo "hyperfixer is not on PATH or in node_modules, so commits and pushes are blocked: install it" >&2; exit 2`
)

// FindsBinary reports whether the installed command would find hyperfixer from dir.
func FindsBinary(dir string) bool {
	for below := ""; dir != below; dir, below = filepath.Dir(dir), dir {
		for _, pattern := range []string{npmBinary, pnpmBinary} {
			if found, _ := fs.Glob(os.DirFS(dir), pattern+"*"); found != nil {
				return true
			}
		}
	}
	_, err := exec.LookPath("hyperfixer")
	return err == nil
}

// command is the line that the agent runs for an event.
func (a Agent) command(event, flags string) string {
	start := "d=$PWD; "
	if a.projectVariable != "" {
		start = "d=${" + a.projectVariable + ":-$PWD}; "
	}
	missing := blockIfMissing
	if event == a.endOfTurn {
		missing = "exit 0"
	}
	return "sh -c '" + start + findBinary + missing + "' hyperfixer " + a.entry + flags
}

// argument matches one shell word with no operator or substitution in it.
const argument = `(?:'[^']*'|"[^"` + "`" + `(]*"|[^\s'";&|<>()` + "`" + `])+`

// recognise reports whether a command calls our hook. One that does nothing
// else is plain, and can be replaced by another with the same flags.
func (a Agent) recognise(command string) (flags string, ours, plain bool) {
	call := `hyperfixer(?:-go|\.exe)?(?:@\S+)?["']? ` + a.entry + `\b`
	launcher := `(?:sh -c 'd=[^']*' |(?:npx|bunx|pnpm dlx|pnpm exec)(?: -\S+)* |[^\s;&|]*/)?`
	if match := regexp.MustCompile(`^` + launcher + call + `((?: +` + argument + `)*) *$`).FindStringSubmatch(command); match != nil {
		return match[1], true, true
	}
	return "", regexp.MustCompile(call).MatchString(command), false
}

// withFlags sets flags in the text of others.
func withFlags(text string, flags []Flag) (string, error) {
	for _, flag := range flags {
		value, err := syntax.Quote(flag.Value, syntax.LangPOSIX)
		if err != nil {
			return "", err
		}
		setting := " " + flag.Name + " " + value
		if old := regexp.MustCompile(` ` + flag.Name + `(?:=| +)` + argument).FindString(text); old != "" {
			text = strings.Replace(text, old, setting, 1)
		} else {
			text += setting
		}
	}
	return text, nil
}
