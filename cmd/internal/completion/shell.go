package completion

import (
	"fmt"
	"strings"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

// Shell is bash, zsh or fish.
type Shell string

// Each script offers files where the binary offers nothing. None evaluates a reply.
const (
	bashScript = `_hyperfixer() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do
    printf -v candidate %q "$candidate"
    COMPREPLY+=("${candidate//\\,/,}")
  done < <(hyperfixer completion bash --line="${COMP_LINE:0:COMP_POINT}" --word="$2" 2>/dev/null)
}
complete -o default -F _hyperfixer hyperfixer
`
	zshScript = `#compdef hyperfixer
_hyperfixer() {
  local -a candidates
  candidates=(${(f)"$(hyperfixer completion zsh --line="${(j: :)words[1,CURRENT-1]} $QIPREFIX$PREFIX" 2>/dev/null)"})
  if (( $#candidates )); then
    _describe hyperfixer candidates
  else
    compset -P '--*='
    _files
  fi
}
if [[ $funcstack[1] == _hyperfixer ]]; then
  _hyperfixer
else
  compdef _hyperfixer hyperfixer
fi
`
	fishScript = `function __hyperfixer_complete
    set -l line (commandline --current-process --cut-at-cursor | string collect)
    set -l candidates (hyperfixer completion fish --line="$line" 2>/dev/null)
    if set -q candidates[1]
        printf '%s\n' $candidates
    else
        __fish_complete_path (commandline --current-token --cut-at-cursor)
    end
end
complete --command hyperfixer --no-files --arguments '(__hyperfixer_complete)'
`
)

// Script returns the code that makes the shell complete hyperfixer's commands.
func (s Shell) Script() string {
	switch s {
	case "zsh":
		return zshScript
	case "fish":
		return fishScript
	}
	return bashScript
}

// Reply lists the completions of line, which ends at the cursor, as the shell's
// script reads them. Bash breaks words at ":" and "=" too, and replaces only the
// last piece, which it gives as bashWord.
func (c Completer) Reply(shell Shell, line, bashWord string) (reply []byte) {
	words := split(line)
	kept := strings.TrimSuffix(words[len(words)-1], split(bashWord)[0])
	for _, found := range c.complete(words) {
		if plain.Line(found.text) != found.text {
			continue
		}
		switch shell {
		case "zsh":
			text := strings.NewReplacer(`\`, `\\`, ":", `\:`).Replace(found.text)
			reply = fmt.Appendln(reply, described(text, ":", found.help))
		case "fish":
			reply = fmt.Appendln(reply, described(found.text, "\t", found.help))
		default:
			reply = fmt.Appendln(reply, strings.TrimPrefix(found.text, kept))
		}
	}
	return reply
}

func described(text, separator, help string) string {
	if help == "" {
		return text
	}
	return text + separator + help
}

// split undoes a shell's quoting. The last word is unfinished, and may be empty.
func split(line string) (words []string) {
	var word []rune
	var quote rune
	escaped := false
	for _, r := range line {
		switch {
		case escaped:
			word, escaped = append(word, r), false
		case r == '\\' && quote != '\'':
			escaped = true
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || r != ' ' && r != '\t' && r != '\n':
			word = append(word, r)
		case len(word) > 0:
			words, word = append(words, string(word)), nil
		}
	}
	return append(words, string(word))
}
