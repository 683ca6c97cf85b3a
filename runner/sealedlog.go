package runner

import (
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hyperfixer/hyperfixer/hashing"
)

// A cached pass's log is sealed under the name GATE.BLOB.CHECKSUM. Hits never
// read it, so it would stay damaged for as long as they last: `log` checks it.

var errDamagedLog = errors.New("it was damaged")

func storedLogStem(gate string, blob hashing.Digest) string {
	return logStem(gate) + "." + blob.String()[:12]
}

func newLogSum() hash.Hash32 { return crc32.NewIEEE() }

func sealedName(stem string, sum hash.Hash32) string {
	return fmt.Sprintf("%s.%08x%s", stem, sum.Sum32(), logSuffix)
}

// sealedStem returns "" for a name that is not a sealed log's.
func sealedStem(name string) string {
	if name, ours := strings.CutSuffix(name, logSuffix); ours && strings.Count(name, ".") == 2 {
		return name[:strings.LastIndexByte(name, '.')]
	}
	return ""
}

func (l *logs) listSealed() map[string]string {
	names := make(map[string]string, len(l.present()))
	for name := range l.present() {
		names[sealedStem(name)] = name
	}
	return names
}

// seal renames a finished log, and returns its path as the verdict gives it.
func (l *logs) seal(shown, name string) string {
	if os.Rename(l.path(path.Base(shown)), l.path(name)) != nil {
		return shown
	}
	return l.display(name)
}

// openLog removes a sealed log that is damaged, for the next hit to write again.
func openLog(path string) (*os.File, error) {
	file, err := os.Open(path)
	name := filepath.Base(path)
	if err != nil || sealedStem(name) == "" {
		return file, err
	}
	sum := newLogSum()
	if _, err = io.Copy(sum, file); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err == nil && sealedName(sealedStem(name), sum) == name {
		return file, nil
	}
	return nil, errors.Join(errDamagedLog, err, file.Close(), os.Remove(path))
}
