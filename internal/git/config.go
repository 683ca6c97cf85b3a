package git

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// maxIncludes bounds the included files, which may form a cycle.
const maxIncludes = 100

// config is the part of git's configuration that bears on what is ignored.
type config struct {
	excludesFile   string // "" if there is none or it is uncertain
	ignoreCase     bool
	worktreeConfig bool
	objectFormat   string

	top      string
	includes int
}

// readConfig reads the system's, the user's and the repository's files.
func (r *Repo) readConfig() *config {
	c := &config{top: r.Top}
	var userFiles []string
	xdg := os.Getenv("XDG_CONFIG_HOME")
	if home := homeDir(); home != "" {
		xdg = cmp.Or(xdg, filepath.Join(home, ".config"))
		userFiles = []string{filepath.Join(home, ".gitconfig")}
	}
	if xdg != "" {
		c.excludesFile = filepath.Join(xdg, "git", "ignore")
		userFiles = append([]string{filepath.Join(xdg, "git", "config")}, userFiles...)
	}
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		c.readOverridable("GIT_CONFIG_SYSTEM", "/etc/gitconfig")
	}
	c.readOverridable("GIT_CONFIG_GLOBAL", userFiles...)

	c.objectFormat, c.worktreeConfig = "", false // extensions are the repository's alone
	c.read(filepath.Join(r.CommonDir, "config"), true)
	if c.worktreeConfig {
		c.read(filepath.Join(r.GitDir, "config.worktree"), true)
	}
	return c
}

// readOverridable reads the file that the variable names, or else the defaults.
func (c *config) readOverridable(variable string, paths ...string) {
	if path, ok := os.LookupEnv(variable); ok {
		paths = []string{path}
	}
	for _, path := range paths {
		c.read(path, true)
	}
}

// read applies a file. Conditions on includes are not evaluated: a file that is
// not certain to apply can only withdraw the excludes file.
func (c *config) read(path string, certain bool) {
	data, err := readRegular(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return
	}
	settings, ok := parseConfig(string(data))
	for _, s := range settings {
		switch {
		case s.key == "core.excludesfile":
			if file := expandPath(c.top, s.value); certain {
				c.excludesFile = file
			} else if file != c.excludesFile {
				c.excludesFile = ""
			}
		case s.key == "include.path":
			c.include(path, s.value, certain)
		case strings.HasPrefix(s.key, "includeif.") && strings.HasSuffix(s.key, ".path"):
			c.include(path, s.value, false)
		case !certain:
		case s.key == "core.ignorecase":
			c.ignoreCase = s.bare || isTrue(s.value)
		case s.key == "extensions.worktreeconfig":
			c.worktreeConfig = s.bare || isTrue(s.value)
		case s.key == "extensions.objectformat":
			c.objectFormat = s.value
		}
	}
	if err != nil || !ok {
		c.excludesFile = ""
	}
}

func (c *config) include(from, value string, certain bool) {
	c.includes++
	if path := expandPath(filepath.Dir(from), value); path != "" && c.includes <= maxIncludes {
		c.read(path, certain)
	} else {
		c.excludesFile = ""
	}
}

// expandPath resolves a path value from base. It returns "" for the forms that
// need more than the home directory: "~user/" and "%(prefix)/".
func expandPath(base, value string) string {
	if rest, ok := strings.CutPrefix(value, "~/"); ok && homeDir() != "" {
		return realPath(homeDir(), "./"+rest)
	}
	if value == "" || value[0] == '~' || strings.HasPrefix(value, "%(prefix)") {
		return ""
	}
	return realPath(base, value)
}

// homeDir prefers HOME on Windows too, as git does.
func homeDir() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HOME"), home)
}

func isTrue(value string) bool {
	switch strings.ToLower(value) {
	case "", "false", "no", "off", "0":
		return false
	}
	return true
}
