package environ

import (
	"path/filepath"
	"slices"
	"strings"
)

// KeyedPath returns the inherited PATH as it enters a key: the real directories
// that exist, each once, less those that git and script runners add for
// themselves and those in own, which the engine adds.
func (e *Env) KeyedPath(own func(dir string) bool) string {
	if e.isIgnored("PATH") {
		return ""
	}
	var keyed []string
	for _, dir := range filepath.SplitList(e.Get("PATH")) {
		if dir == e.Get("GIT_EXEC_PATH") && dir != "" || dir == e.Get("BERRY_BIN_FOLDER") && dir != "" || isLauncher(dir) {
			continue
		}
		if filepath.IsAbs(dir) {
			resolved, err := filepath.EvalSymlinks(dir)
			if err != nil || own(dir) || own(resolved) {
				continue
			}
			dir = e.Portable(resolved)
		}
		if !slices.Contains(keyed, dir) {
			keyed = append(keyed, dir)
		}
	}
	return strings.Join(keyed, "\x00")
}

// isLauncher reports whether a directory holds only a script runner's shims.
func isLauncher(dir string) bool {
	name := filepath.Base(dir)
	return name == "node-gyp-bin" || strings.HasPrefix(name, "bun-node-") || strings.HasPrefix(name, "yarn--")
}
