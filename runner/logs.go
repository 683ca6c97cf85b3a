package runner

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/report"
)

const (
	// logSuffix tells our logs from any that the user keeps in the same folder.
	logSuffix = ".gate.log"
	// emptyLog is shared by the gates that print nothing. No gate's own log has this name.
	emptyLog = "+empty" + logSuffix
)

// logs is the folder of the last run's output. A cached pass's log has part of
// its digest in its name, so a hit that finds that name has nothing to write.
type logs struct {
	dir     string
	shown   string // dir as the verdict gives it
	present func() map[string]bool
	sealed  func() map[string]string // names, by storedLogStem
	empty   func() error
}

func newLogs(p *Project) *logs {
	l := &logs{dir: p.out.join(logsName)}
	l.shown = p.display(l.dir)
	l.present = sync.OnceValue(func() map[string]bool {
		entries, _ := os.ReadDir(l.dir)
		names := make(map[string]bool, len(entries))
		for _, entry := range entries {
			names[entry.Name()] = true
		}
		return names
	})
	l.sealed = sync.OnceValue(l.listSealed)
	l.empty = sync.OnceValue(func() error {
		if l.present()[emptyLog] {
			return nil
		}
		file, err := l.open(emptyLog)
		if err != nil {
			return err
		}
		return file.Close()
	})
	return l
}

func (l *logs) path(name string) string { return filepath.Join(l.dir, name) }

func (l *logs) display(name string) string { return l.shown + "/" + name }

// open starts a file anew, leaving the old one to whoever still reads it.
func (l *logs) open(name string) (*os.File, error) {
	l.present() // before the folder changes
	_ = os.Remove(l.path(name))
	if err := os.MkdirAll(l.dir, 0o777); err != nil {
		return nil, err
	}
	return os.Create(l.path(name))
}

// keepOnly removes the logs of earlier runs.
func (l *logs) keepOnly(results []report.Result) {
	wanted := make(map[string]bool, len(results))
	for _, result := range results {
		wanted[path.Base(result.Log)] = true
	}
	for name := range l.present() {
		if !wanted[name] && strings.HasSuffix(name, logSuffix) {
			_ = os.Remove(l.path(name))
		}
	}
}

// logStem returns a file name for a gate that no other gate gets, even where case is ignored.
func logStem(gate string) string {
	const longest = 100
	stem := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' || r == '_' {
			return r
		}
		return '_'
	}, strings.ToLower(gate))
	if stem == gate && len(stem) <= longest {
		return stem
	}
	return stem[:min(len(stem), longest)] + "+" + hashing.Sum([]byte(gate)).String()[:8]
}

// logFile takes both of a command's streams. It is made when the first byte comes.
type logFile struct {
	logs *logs
	name string

	mu   sync.Mutex
	file *os.File
	err  error
	end  []byte
}

func (l *logs) create(gate string) *logFile {
	return &logFile{logs: l, name: logStem(gate) + logSuffix}
}

// tailBytes is enough for the verdict's tail, even in four-byte characters amid colour codes.
const tailBytes = 8 * report.MaxTailChars

// Write keeps its errors for close: a full disk must not fail the command.
func (f *logFile) Write(data []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.end) > 2*tailBytes {
		f.end = append(f.end[:0], f.end[len(f.end)-tailBytes:]...)
	}
	f.end = append(f.end, data[max(0, len(data)-tailBytes):]...)
	if f.file == nil && f.err == nil && len(data) > 0 {
		f.file, f.err = f.logs.open(f.name)
	}
	if f.file != nil && f.err == nil {
		_, f.err = f.file.Write(data)
	}
	return len(data), nil
}

// tail returns the last characters of the output, as plain text.
func (f *logFile) tail() string {
	text := plain.Text(string(f.end[max(0, len(f.end)-tailBytes):]))
	start := len(text)
	for n := 0; n < report.MaxTailChars && start > 0; n++ {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return strings.Clone(text[start:])
}

func (f *logFile) discard() {
	if f.file != nil {
		_ = f.file.Close()
		_ = os.Remove(f.file.Name())
	}
}

// close returns the log's path as the verdict gives it.
func (f *logFile) close() (string, error) {
	if f.file != nil {
		f.err = errors.Join(f.err, f.file.Close())
	} else if f.err == nil {
		f.name, f.err = emptyLog, f.logs.empty()
	}
	if f.err != nil {
		return "", fmt.Errorf("cannot write a log: %w", f.err)
	}
	return f.logs.display(f.name), nil
}
