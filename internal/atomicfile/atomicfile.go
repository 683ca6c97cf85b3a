// Package atomicfile replaces files so that a reader sees all or nothing.
package atomicfile

import (
	"errors"
	"math/rand/v2"
	"os"
	"strconv"
)

// Write replaces path with data. It does not sync: everything written this way
// can be made again, and is checked when read.
func Write(path string, data []byte) error {
	temp := path + "." + strconv.FormatUint(rand.Uint64(), 36) + ".tmp"
	err := os.WriteFile(temp, data, 0o666)
	if err == nil {
		err = replace(temp, path)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(temp))
	}
	return nil
}
