package observe

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hyperfixer/hyperfixer/hashing"
	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// Places tells the paths that are worth observing from those that change by
// themselves: the system's state, temporary folders and tools' caches.
type Places struct {
	rules []placeRule // the longest prefix first
}

type placeRule struct {
	prefix   string
	volatile bool
}

const systemState = `
	/proc /sys /dev /run /tmp /var/run /var/lock /var/tmp /var/cache /var/log /var/lib /var/spool /var/mail
	/etc/ld.so.cache /etc/hosts /etc/hostname /etc/resolv.conf /etc/machine-id /etc/mtab /etc/passwd /etc/group /.dockerenv`

// homeState is below the home directory, unless a variable moves it.
const homeState = `
	.cache .local/state .npm .pnpm-store .local/share/pnpm/store .yarn/berry/cache .bun/install/cache .node-gyp
	.config/go/telemetry go/pkg/mod/cache go/pkg/sumdb .config/configstore .gradle .rustup/tmp .rustup/downloads .ccache`

const cargoState = ".package-cache .package-cache-mutate .global-cache .global-cache-journal .global-cache-wal .global-cache-shm"

// NewPlaces returns the places of a gate with this environment. top is the
// checkout, which counts wherever it lies, and private are the engine's own folders.
func NewPlaces(top string, private []string, getenv func(string) string) *Places {
	p := &Places{}
	volatile := func(base, names string) {
		if filepath.IsAbs(base) {
			base = paths.Resolved(base)
			for name := range strings.FieldsSeq(names) {
				p.rules = append(p.rules, placeRule{filepath.Join(base, name), true})
			}
		}
	}
	p.rules = append(p.rules, placeRule{top, false})
	home := getenv("HOME")
	volatile("/", systemState)
	volatile(home, homeState)
	volatile(cmp.Or(getenv("CARGO_HOME"), filepath.Join(home, ".cargo")), cargoState)
	volatile(getenv("XDG_CONFIG_HOME"), "go/telemetry configstore")
	volatile(getenv("GOPATH"), "pkg/mod/cache pkg/sumdb")
	volatile(getenv("GOMODCACHE"), "cache")
	for name := range strings.FieldsSeq(`TMPDIR TMP TEMP RUNNER_TEMP XDG_CACHE_HOME XDG_STATE_HOME XDG_RUNTIME_DIR GOCACHE GOTMPDIR
		GOLANGCI_LINT_CACHE STATICCHECK_CACHE npm_config_cache NODE_COMPILE_CACHE DENO_DIR UV_CACHE_DIR PIP_CACHE_DIR
		PYTHONPYCACHEPREFIX MYPY_CACHE_DIR RUFF_CACHE_DIR CARGO_TARGET_DIR SCCACHE_DIR CCACHE_DIR GRADLE_USER_HOME
		GITHUB_EVENT_PATH GITHUB_STEP_SUMMARY`) {
		volatile(getenv(name), ".")
	}
	for _, dir := range private {
		p.rules = append(p.rules, placeRule{dir, true})
	}
	if filepath.IsAbs(home) {
		p.rules = append(p.rules, placeRule{paths.Resolved(home), false})
	}
	slices.SortStableFunc(p.rules, func(a, b placeRule) int { return cmp.Compare(len(b.prefix), len(a.prefix)) })
	return p
}

func (p *Places) isVolatile(path string) bool {
	for _, rule := range p.rules {
		if paths.Within(rule.prefix, path) {
			return rule.volatile
		}
	}
	return false
}

// leadsToVolatile reports whether a volatile place lies below the path, as
// below ~/.config. Any tool may make such a folder at any time.
func (p *Places) leadsToVolatile(path string) bool {
	return slices.ContainsFunc(p.rules, func(r placeRule) bool { return r.volatile && r.prefix != path && paths.Within(path, r.prefix) })
}

// isKernelPath reports whether a path may mean something else to each process, as /proc/self does.
func isKernelPath(path string) bool {
	return paths.Within("/proc", path) || paths.Within("/sys", path) || paths.Within("/dev", path) && !paths.Within("/dev/shm", path) && path != "/dev"
}

// isScratchName reports whether tools keep their own state under the name.
func isScratchName(name string) bool {
	switch name {
	case ".cache", ".vite", ".vite-temp", ".vitest", ".tmp", ".coverage", ".modules.yaml":
		return true
	}
	return name != "node_modules" && hashing.IsOpaqueName(name) || strings.HasPrefix(name, ".coverage.") ||
		strings.HasPrefix(name, "pytest-cache-files-") || strings.HasPrefix(name, ".pnpm-workspace-state") ||
		strings.Contains(name, ".timestamp-") && strings.HasSuffix(name, ".mjs") // Vite's bundled config
}

// holdsOnlyCaches reports whether a directory is as good as absent. Vitest makes a
// node_modules for its cache in a package that has none, where other gates look.
func holdsOnlyCaches(dir string) bool {
	if filepath.Base(dir) != "node_modules" {
		return isTaggedCache(dir)
	}
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !isScratchName(e.Name()) })
}

// isTaggedCache reports whether a directory says that it is a cache. Some
// virtualenvs say so too, but they hold installed dependencies.
func isTaggedCache(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, "CACHEDIR.TAG")); err != nil {
		return false
	}
	_, err := os.Lstat(filepath.Join(dir, "pyvenv.cfg"))
	return err != nil
}

// repositoryOf returns the work tree of a path that isGitState.
func repositoryOf(path string) string {
	top, _, _ := strings.Cut(path+"/", "/.git/")
	return cmp.Or(top, "/")
}

// isGitState reports whether a path is one by which git knows what is committed or staged.
func isGitState(path string) bool {
	if filepath.Base(path) == ".git" { // a linked worktree's, which says whose HEAD is meant
		return true
	}
	_, inside, found := strings.Cut(path, "/.git/")
	name := filepath.Base(inside)
	return found && !strings.HasSuffix(name, ".lock") &&
		(name == "HEAD" || name == "index" || name == "packed-refs" || name == "tables.list" || strings.HasPrefix(inside, "refs/"))
}
