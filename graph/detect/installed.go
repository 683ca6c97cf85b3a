package detect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MissingInstall returns the command that installs the JavaScript dependencies
// which a program started in dir lacks, or "" if there are none or it has no use for them.
func MissingInstall(dir, program string) string {
	needed := slices.Contains([]string{"npm", "pnpm", "yarn", "bun", "node", "tsc"}, program)
	declared, manager := false, "npm"
	for inProject := true; ; dir = filepath.Dir(dir) {
		for _, name := range []string{"node_modules", ".pnp.cjs"} {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return ""
			}
		}
		if inProject {
			s := openSite(dir, ".")
			if p, err := openJS(s, "."); err == nil && s.has("package.json") {
				declared = declared || len(p.manifest.Dependencies)+len(p.manifest.DevDependencies) > 0
				needed = needed || mentions(s.text("package.json"), strings.TrimPrefix(program, "node_modules/.bin/"))
				if manager == "npm" {
					manager = p.manager()
				}
			}
			inProject = !s.has(".git")
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	if !declared || !needed {
		return ""
	}
	return manager + " install"
}
