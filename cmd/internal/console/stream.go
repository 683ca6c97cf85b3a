package console

import (
	"io"
	"os"
	"sync"

	"github.com/hyperfixer/hyperfixer/report"
)

// Stdout and Stderr are the process's, for text. Under GitHub Actions, nothing
// written to them can issue a workflow command.
var (
	Stdout io.Writer = &guarded{}
	Stderr io.Writer = &guarded{stderr: true}
)

type guarded struct {
	stderr bool

	mu      sync.Mutex
	defuser report.Defuser
}

func (g *guarded) Write(text []byte) (int, error) {
	file := os.Stdout
	if g.stderr {
		file = os.Stderr
	}
	if !OnGitHub() {
		return file.Write(text)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if _, err := file.Write(g.defuser.Append(make([]byte, 0, len(text)), text)); err != nil {
		return 0, err
	}
	return len(text), nil
}

// PrintJSON writes JSON to stdout. Its value is kept, and it issues no workflow command.
func PrintJSON(data []byte) error {
	_, err := os.Stdout.Write(report.DefuseJSON(data))
	return err
}
