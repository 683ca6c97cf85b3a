package hashing

import (
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hyperfixer/hyperfixer/internal/paths"
)

// IsOpaqueName reports whether a name belongs to version control, to installed
// dependencies or to a tool's cache. Names that a project might give its own
// sources, such as "vendor", "build" or "target", must not be listed.
func IsOpaqueName(name string) bool {
	switch name {
	case ".git", ".hg", ".jj", ".svn", ".hyperfixer", "node_modules", "__pycache__",
		".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox", ".dmypy.json",
		".eslintcache", ".stylelintcache", ".turbo", ".parcel-cache", ".nyc_output", ".stryker-tmp",
		".gradle", ".DS_Store":
		return true
	}
	return strings.HasSuffix(name, ".tsbuildinfo")
}

// isOpaque reports whether the directory says that it is a cache or a virtualenv.
func (f *folder) isOpaque() bool { return f.has("CACHEDIR.TAG") || f.has("pyvenv.cfg") }

// pinNames are the manifests, lock files and toolchain pins that decide what a
// tool does without being anybody's idea of an input. The files under
// node_modules say what is installed, which a lock file only promises.
const pinNames = `
	package.json package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml pnpm-workspace.yaml
	bun.lock bun.lockb bunfig.toml deno.json deno.jsonc deno.lock .npmrc .yarnrc .yarnrc.yml .pnp.cjs
	.nvmrc .node-version .bun-version
	node_modules/.package-lock.json node_modules/.pnpm/lock.yaml node_modules/.yarn-state.yml
	go.mod go.sum go.work go.work.sum .go-version vendor/modules.txt
	Cargo.toml Cargo.lock rust-toolchain rust-toolchain.toml .cargo/config .cargo/config.toml
	pyproject.toml setup.py setup.cfg uv.lock uv.toml poetry.lock pdm.lock pylock.toml Pipfile Pipfile.lock
	requirements.txt requirements-dev.txt constraints.txt environment.yml pixi.toml pixi.lock .python-version
	Gemfile Gemfile.lock .ruby-version composer.json composer.lock mix.exs mix.lock
	pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts gradle.properties gradle.lockfile
	gradle/libs.versions.toml gradle/wrapper/gradle-wrapper.properties .java-version .sdkmanrc
	global.json packages.lock.json Directory.Build.props Directory.Packages.props
	Package.swift Package.resolved pubspec.yaml pubspec.lock build.zig.zon
	.tool-versions mise.toml .mise.toml mise.lock flake.nix flake.lock .bazelversion`

var pins = sync.OnceValue(func() *selection {
	var rules []rule
	for name := range strings.FieldsSeq(pinNames) {
		rules = append(rules, rule{segments: literals(name)})
	}
	return newSelection(rules)
})

// IsInstalled reports whether a directory, given from the root, lies where wildcards do not go.
func (s *Snapshot) IsInstalled(dir string) bool {
	for ; dir != "."; dir = path.Dir(dir) {
		if IsOpaqueName(path.Base(dir)) || s.folderAt(paths.From(s.Root, dir)).isOpaque() {
			return true
		}
	}
	return false
}

// holdsOwnPlace reports whether installers write the project's path into such a
// file. It is hashed without that path, so that another checkout's is the same.
func holdsOwnPlace(dir, name string) bool {
	switch filepath.Base(dir) {
	case ".bin":
		return true
	case "bin":
		_, err := statPath(filepath.Join(filepath.Dir(dir), "pyvenv.cfg"))
		return err == nil
	case "site-packages":
		return strings.HasSuffix(name, ".pth") || strings.HasPrefix(name, "__editable__")
	}
	return name == "pyvenv.cfg" || name == "direct_url.json"
}
