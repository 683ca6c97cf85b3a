//go:build integration

package main_test

import "testing"

// TestCompletionInRealShells types a line with a Tab in it, and has the shell
// run what that became.
func TestCompletionInRealShells(t *testing.T) {
	for shell, start := range map[string]string{
		"bash": `hyperfixer completion bash >../rc; echo "PS1=ready" >>../rc; exec bash --rcfile ../rc`,
		"zsh":  `echo 'PS1=ready; autoload compinit; compinit -u; source <(hyperfixer completion zsh)' >../.zshrc; ZDOTDIR=$PWD/.. exec zsh -d`,
		// A dumb terminal, since fish would wait for answers to its queries.
		"fish": `TERM=dumb exec fish -C 'function fish_prompt; echo ready; end; hyperfixer completion fish | source'`,
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			tty := onTerminal(t, start, heldGate("lint:web"), heldGate("odd $(name)"), heldGate("types"))
			tty.await("ready")
			for keys, want := range map[string]string{
				"gra\t--only lint:w\t":                     `cost 1\s+lint:web`,
				"graph --on\t od\t":                        `cost 1\s+odd \$\(name\)`,
				"graph --only=types,li\t --format mer\t":   `(?s)g0\["lint.*g1\["types`,
				"cache in\t --config hyperfixer.config.\t": `records +0`,
			} {
				_, err := tty.master.WriteString("hyperfixer " + keys + "\n")
				must(t, err)
				tty.await(want + `(?s).*ready`)
			}
		})
	}
}
