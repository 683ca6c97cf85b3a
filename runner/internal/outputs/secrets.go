package outputs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hyperfixer/hyperfixer/runner/internal/rewrite"
)

// CheckForSecrets is an error if an output holds one: the cache is copied to
// places where the outputs themselves never go.
func (s Site) CheckForSecrets(secrets *rewrite.Table) error {
	if secrets.Empty() {
		return nil
	}
	entries := slices.Collect(s.Tree.Entries())
	errs := make([]error, len(entries))
	s.Each(len(entries), func(i int) {
		if entries[i].Mode.IsRegular() {
			errs[i] = checkFile(s.Dir, entries[i].Path, secrets)
		}
	})
	return first(errs)
}

func checkFile(dir, name string, secrets *rewrite.Table) error {
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	defer file.Close()
	found, err := secrets.OccursIn(file)
	if found {
		return fmt.Errorf("the output %s holds a secret from the environment", name)
	}
	return err
}
