package console

import (
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/hyperfixer/hyperfixer/internal/plain"
)

// IsTerminal reports whether file is a terminal.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// WantsColor reports whether what is written to file should be in colour.
func WantsColor(file *os.File) bool {
	if os.Getenv("NO_COLOR") != "" {
		return false
	}
	if force := os.Getenv("FORCE_COLOR"); force != "" {
		return force != "0" && force != "false"
	}
	return takesEscapes(file)
}

func takesEscapes(file *os.File) bool { return os.Getenv("TERM") != "dumb" && IsTerminal(file) }

// Complain prints an error on stderr.
func Complain(message string) { fmt.Fprintln(Stderr, "hyperfixer:", plain.Text(message)) }

// Warn prints a warning on stderr.
func Warn(message string) { fmt.Fprintln(Stderr, "warning:", plain.Line(message)) }
