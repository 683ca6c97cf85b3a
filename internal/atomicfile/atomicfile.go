// Package atomicfile replaces files so that a reader sees all or nothing.
package atomicfile

import (
	"bufio"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
)

// Write replaces path with the pieces, joined. It does not sync: everything
// written this way can be made again, and is checked when read.
func Write(path string, pieces ...[]byte) error {
	err := write(path, pieces)
	if errors.Is(err, fs.ErrNotExist) { // a starting run took the temporary file for a dead one's
		err = write(path, pieces)
	}
	return err
}

func write(path string, pieces [][]byte) error {
	temp := TempName(path)
	file, err := os.Create(temp)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, min(len(pieces)<<10, 256<<10))
	for _, piece := range pieces {
		_, _ = w.Write(piece) // Flush has the error
	}
	if err = errors.Join(w.Flush(), file.Close()); err == nil {
		err = replace(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

// tempSuffix ends no name that a user would choose.
const tempSuffix = ".hyperfixer.tmp"

// TempName returns a new name for a temporary file beside path.
func TempName(path string) string {
	return path + "." + strconv.FormatUint(rand.Uint64(), 36) + tempSuffix
}

// IsTemp reports whether a name came from TempName.
func IsTemp(name string) bool { return strings.HasSuffix(name, tempSuffix) }
