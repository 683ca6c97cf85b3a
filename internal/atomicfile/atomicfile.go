// Package atomicfile replaces files so that a reader sees all or nothing.
package atomicfile

import (
	"bufio"
	"errors"
	"math/rand/v2"
	"os"
	"strconv"
)

// Write replaces path with the pieces, joined. It does not sync: everything
// written this way can be made again, and is checked when read.
func Write(path string, pieces ...[]byte) error {
	temp := tempName(path)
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

func tempName(path string) string { return path + "." + strconv.FormatUint(rand.Uint64(), 36) + ".tmp" }
