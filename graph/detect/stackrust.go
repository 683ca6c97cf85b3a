package detect

import (
	"slices"
	"strings"
)

func (s *site) isCargoWorkspace() bool { return strings.Contains(s.text("Cargo.toml"), "[workspace") }

func (d *drafter) draftRust(s, top *site) error {
	// rustfmt and clippy are optional parts of a toolchain, and a project may never have met their rules.
	evidence := s.settings("Cargo.toml", "rust-toolchain*") + top.automation()
	var gates []proposal
	if s.has("rustfmt.toml", ".rustfmt.toml") || mentions(evidence, "rustfmt") || mentions(evidence, "cargo fmt") {
		gates = append(gates, proposal{
			name: "format", cost: costFormat, command: words("cargo fmt --all --check"), fix: words("cargo fmt --all"),
			inputs: s.withNeighbours("Cargo.toml"),
		})
	}
	var crates []string
	if s.isCargoWorkspace() {
		var err error
		if crates, err = d.memberDirs(s, Cargo); err != nil {
			return err
		}
	}
	targets := " --all-targets"
	if s.hasNightlyBenches() || slices.ContainsFunc(crates, func(dir string) bool { return s.below(dir).hasNightlyBenches() }) {
		targets = " --bins --tests --examples"
	}
	check := proposal{name: "check", cost: costTypes, command: words("cargo check" + targets)}
	if s.has("clippy.toml", ".clippy.toml") || mentions(evidence, "clippy") {
		check = proposal{
			name: "lint", cost: costTypes, command: words("cargo clippy" + targets),
			fix: words("cargo clippy" + targets + " --fix --allow-dirty --allow-staged --allow-no-vcs"),
		}
		if strings.Contains(evidence, "-D warnings") || strings.Contains(evidence, "-Dwarnings") {
			check.command = append(check.command, "--", "-D", "warnings")
		}
	}
	checks := []proposal{check, {name: "test", cost: costTest, command: words("cargo test")}}
	d.add(s, "rust", "Rust", append(gates, d.perMember(s, checks, Cargo, crates, "Cargo.toml")...))
	return nil
}

// hasNightlyBenches reports whether a benchmark uses the built-in harness, which stable Rust refuses to compile.
func (s *site) hasNightlyBenches() bool {
	if !s.has("benches") {
		return false
	}
	benches := s.below("benches")
	for _, entry := range benches.entries {
		text := benches.text(entry.Name())
		if entry.IsDir() {
			text = benches.below(entry.Name()).text("main.rs")
		}
		if strings.Contains(text, "#![feature(") {
			return true
		}
	}
	return false
}
