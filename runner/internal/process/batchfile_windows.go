package process

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

func isBatchFile(path string) bool {
	ext := filepath.Ext(path)
	return strings.EqualFold(ext, ".cmd") || strings.EqualFold(ext, ".bat")
}

// throughShell makes cmd run its batch file under cmd.exe, whose quoting is not
// that of other programs: left alone, a file named "a&b" would run b.
func throughShell(cmd *exec.Cmd) error {
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return fmt.Errorf("find cmd.exe: %w", err)
	}
	words := append([]string{cmd.Path}, cmd.Args[1:]...)
	for i, word := range words {
		if strings.ContainsAny(word, "\r\n") {
			return fmt.Errorf("%s: a batch file cannot be given an argument with a line break: %q", cmd.Path, word)
		}
		words[i] = quoteForShell(word)
	}
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`
	return nil
}

func quoteForShell(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\"%&|<>^()!,;=") {
		return word
	}
	quoted := []byte{'"'}
	backslashes := 0
	for _, c := range []byte(word) {
		switch c {
		case '"':
			quoted = append(quoted, strings.Repeat(`\`, backslashes)+`""`...)
		case '%':
			// An empty slice of %cd% keeps this sign from opening a variable.
			quoted = append(quoted, "%%cd:~,%"...)
		default:
			quoted = append(quoted, c)
		}
		if backslashes++; c != '\\' {
			backslashes = 0
		}
	}
	return string(quoted) + strings.Repeat(`\`, backslashes) + `"`
}
