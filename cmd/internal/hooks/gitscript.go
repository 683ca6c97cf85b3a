// Package hooks installs hyperfixer's git hooks, and does their work.
package hooks

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// marker is the line by which a git hook is known as ours, the original's included.
const marker = "# installed by hyperfixer"

// The hooks that are installed.
const (
	PreCommit      = "pre-commit"
	PreMergeCommit = "pre-merge-commit"
	PrePush        = "pre-push"
)

func names() []string { return []string{PreCommit, PreMergeCommit, PrePush} }

// script is all that a hook's text is made from.
type script struct {
	name, binary string
	// projects are slash paths from the top: a config, or a folder with a
	// trailing slash where the gates are detected.
	projects []string
}

// The comments that let a later install read a script back.
const (
	binaryField  = "# binary "
	projectField = "# project "
)

const scriptBody = `
verify() {
	[ -f "$binary" ] && [ -x "$binary" ] || return 0
	exec "$binary" git-hook %[1]s%[2]s
}

binary=%[3]s
verify
for dir in %[4]s; do
	for binary in "$dir"/node_modules/hyperfixer-go-*/bin/hyperfixer* \
		"$dir"/node_modules/.pnpm/hyperfixer-go-*/node_modules/hyperfixer-go-*/bin/hyperfixer*; do
		verify
	done
done
binary=$(command -v hyperfixer)
# A launcher would need a JavaScript runtime, and may be another program of this name.
case $binary in
'' | */node_modules/*) ;;
*) head -n 1 "$binary" | grep -Eq '^#!.*[/ ](node|bun|deno)( |$)' || verify ;;
esac

printf 'hyperfixer: blocked, since its binary is not at %%s, in node_modules or on PATH.\n' %[3]s >&2
printf 'Install it, or pass --no-verify to git this once, or delete %%s.\n' "$0" >&2
exit 2
`

func (s script) text() string {
	header := "#!/bin/sh\n" + marker + "\n# `hyperfixer install-hooks` rewrites this file, and with --uninstall removes it.\n" +
		binaryField + strconv.Quote(s.binary) + "\n"
	var flags string
	dirs := []string{"."}
	for _, project := range s.projects {
		header += projectField + strconv.Quote(project) + "\n"
		flags += " " + quote("--project="+project)
		if dir := quote("./" + path.Dir(project)); path.Dir(project) != "." && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return header + fmt.Sprintf(scriptBody, s.name, flags, quote(s.binary), strings.Join(dirs, " "))
}

func readScript(name, text string) script {
	s := script{name: name}
	header, _, _ := strings.Cut(strings.ReplaceAll(text, "\r\n", "\n"), "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		if quoted, ok := strings.CutPrefix(line, binaryField); ok {
			s.binary, _ = strconv.Unquote(quoted)
		} else if quoted, ok := strings.CutPrefix(line, projectField); ok {
			if project, err := strconv.Unquote(quoted); err == nil {
				s.projects = append(s.projects, project)
			}
		}
	}
	return s
}

// quote makes text one word of sh.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func isOurs(text string) bool { return strings.Contains(text, "\n"+marker) }
