package checkout

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/hyperfixer/hyperfixer/internal/atomicfile"
)

// detours are the ways out of the copy that gates have taken. Closing one has a
// price, so that is done only then, and for as long as the copy lasts.
type detours struct {
	// Packages is set if installed packages must be copied, and not linked.
	Packages bool
	// Sites are Python's folders of packages whose editable installs must be overridden.
	Sites []string
}

func (c *Copy) detoursFile() string { return filepath.Join(c.home, "detours.json") }

func (c *Copy) readDetours() (known detours) {
	data, _ := os.ReadFile(c.detoursFile())
	_ = json.Unmarshal(data, &known) // what is lost is learnt again
	return known
}

// learn keeps the ways for the next Update, and reports whether any is open now.
func (c *Copy) learn(ways detours) (open bool, err error) {
	ways.Sites = slices.DeleteFunc(ways.Sites, func(site string) bool {
		return slices.Contains(c.closed.Sites, site) || c.importRoots(site) == nil
	})
	if len(ways.Sites) == 0 && (c.closed.Packages || !ways.Packages) {
		return false, nil
	}
	c.learning.Lock()
	defer c.learning.Unlock()
	known := c.readDetours()
	known.Packages = known.Packages || ways.Packages
	known.Sites = slices.Compact(slices.Sorted(slices.Values(append(known.Sites, ways.Sites...))))
	data, err := json.Marshal(known)
	if err != nil {
		return false, err
	}
	return true, atomicfile.Save(c.detoursFile(), data, 0o600)
}
