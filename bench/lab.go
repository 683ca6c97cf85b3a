package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The peers, as npm names them.
const (
	turboVersion    = "2.11.18"
	bunVersion      = "1.5.0"
	originalVersion = "0.1.13"
)

const typescriptVersion = "5.9.3"

// lab is the work folder with every program that is timed in it.
type lab struct {
	options
	turboPath, bunPath, originalPath string
}

func openLab(opts options) (*lab, error) {
	l := &lab{options: opts}
	if err := os.MkdirAll(l.home(), 0o755); err != nil {
		return nil, err
	}
	// Keeps npm off the network when turbo starts it. A variable would not reach it.
	if err := os.WriteFile(filepath.Join(l.home(), ".npmrc"), []byte("update-notifier=false\n"), 0o644); err != nil {
		return nil, err
	}
	if err := l.installPeers(); err != nil || l.setupOnly {
		return l, err
	}
	if l.binary == "" {
		return l, l.build()
	}
	var err error
	l.binary, err = filepath.Abs(l.binary)
	return l, err
}

func (l *lab) home() string { return filepath.Join(l.work, "home") }

// environment is the same for every tool and free of the user's settings,
// which would otherwise reach git, the peers and our keys.
func (l *lab) environment() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + l.home(),
		"GIT_CONFIG_NOSYSTEM=1",
		"DO_NOT_TRACK=1",
		"TURBO_TELEMETRY_DISABLED=1",
		"TURBO_NO_UPDATE_NOTIFIER=1",
	}
}

func (l *lab) build() error {
	progress("building hyperfixer")
	l.binary = filepath.Join(l.work, "hyperfixer")
	cmd := exec.Command("go", "build", "-trimpath", "-o", l.binary, "github.com/hyperfixer/hyperfixer/cmd/hyperfixer")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	_, err := outputOf(cmd)
	return err
}

// installPeers finds the native binaries, since npm's launchers would add
// Node's start-up to the peers' times.
func (l *lab) installPeers() error {
	dir := filepath.Join(l.work, "peers")
	err := install(dir, "turbo@"+turboVersion, "bun@"+bunVersion, "hyperfixer@"+originalVersion)
	if err != nil {
		return err
	}
	find := func(pattern string) string {
		matches, globErr := filepath.Glob(filepath.Join(dir, "node_modules", pattern))
		if len(matches) == 0 {
			err = errors.Join(err, globErr, fmt.Errorf("npm installed no %s in %s", pattern, dir))
			return ""
		}
		return matches[0]
	}
	l.turboPath = find("@turbo/*/bin/turbo")
	l.bunPath = find("@oven/*/bin/bun")
	l.originalPath = find("hyperfixer/dist/cli.js")
	return err
}

func install(dir string, packages ...string) error {
	return ensure(dir, strings.Join(packages, " "), func() error {
		flags := []string{"install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund"}
		_, err := outputOf(exec.Command("npm", append(flags, packages...)...))
		return err
	})
}

// withoutNPM lets do fill turbo's cache with an npm that does nothing, as the
// scripts do. The real one would take minutes to start thousands of times.
func (l *lab) withoutNPM(t tree, do func(tree) error) error {
	dir := filepath.Join(l.work, "idle")
	const script = "#!/bin/sh\n"
	if err := ensure(dir, script, func() error { return os.WriteFile(filepath.Join(dir, "npm"), []byte(script), 0o755) }); err != nil {
		return err
	}
	return do(t.withPrograms(dir))
}

// ensure has fill make dir anew, unless an earlier run finished making it from the same recipe.
func ensure(dir, recipe string, fill func() error) error {
	marker := dir + ".recipe"
	if made, err := os.ReadFile(marker); err == nil && string(made) == recipe {
		if _, err := os.Stat(dir); err == nil {
			return nil
		}
	}
	progress("making %s", dir)
	if err := errors.Join(os.RemoveAll(marker), os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return err
	}
	if err := fill(); err != nil {
		return err
	}
	return os.WriteFile(marker, []byte(recipe), 0o644)
}

// outputOf runs an untimed command and puts its stderr in the error.
func outputOf(cmd *exec.Cmd) ([]byte, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, stderr.String())
	}
	return out, nil
}
