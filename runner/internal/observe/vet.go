package observe

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/memo"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// Both are well above a compiler and its libraries.
const (
	maxVettedFile  = 512 << 20
	maxVettedTotal = 4 << 30
)

// Vetter checks sets that strangers made, before their state is taken. It is
// safe for concurrent use.
type Vetter struct {
	Root   string
	chunks memo.Table[hashing.Digest, error]
	files  memo.Table[string, error]
	total  atomic.Int64 // bytes in all the files that were let through
}

// Vet refuses a set that would have us read the kernel's files, or too much.
func (v *Vetter) Vet(set Set) error {
	for _, chunk := range set.chunks() {
		if err := v.chunks.Get(hashing.Sum([]byte(chunk)), func() error { return v.vetChunk(chunk) }); err != nil {
			return err
		}
	}
	return nil
}

func (v *Vetter) vetChunk(chunk string) error {
	name, _ := cut(chunk)
	if filepath.Clean(name) != filepath.FromSlash(name) || strings.HasPrefix(name, `\\`) {
		return errMalformedSet
	}
	dir := paths.Resolved(paths.From(v.Root, name))
	if isKernelPath(dir) {
		return fmt.Errorf("it names %q", name)
	}
	for o := range observationsIn(chunk) {
		if o.aspect != entryAspect {
			continue
		}
		if strings.ContainsFunc(o.name, func(r rune) bool { return r == '/' || r == filepath.Separator }) {
			return errMalformedSet
		}
		path := filepath.Join(dir, o.name)
		if err := v.files.Get(path, func() error { return v.vetFile(path) }); err != nil {
			return err
		}
	}
	return nil
}

var errMalformedSet = errors.New("its list of observed inputs is malformed")

// vetFile lets all but regular files through, since nothing else is ever opened.
func (v *Vetter) vetFile(path string) error {
	info, err := os.Lstat(path)
	switch {
	case err != nil || !info.Mode().IsRegular():
	case info.Size() > maxVettedFile:
		return fmt.Errorf("it names %q, which is over %d MiB", path, maxVettedFile>>20)
	case v.total.Add(info.Size()) > maxVettedTotal:
		return fmt.Errorf("records name over %d GiB of files", maxVettedTotal>>30)
	}
	return nil
}
