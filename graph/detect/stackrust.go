package detect

import "strings"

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
	check := proposal{name: "check", cost: costTypes, command: words("cargo check --all-targets")}
	if s.has("clippy.toml", ".clippy.toml") || mentions(evidence, "clippy") {
		check = proposal{
			name: "lint", cost: costTypes, command: words("cargo clippy --all-targets"),
			fix: words("cargo clippy --all-targets --fix --allow-dirty --allow-staged --allow-no-vcs"),
		}
		if strings.Contains(evidence, "-D warnings") || strings.Contains(evidence, "-Dwarnings") {
			check.command = append(check.command, "--", "-D", "warnings")
		}
	}
	var crates []string
	if s.isCargoWorkspace() {
		var err error
		if crates, err = d.memberDirs(s, Cargo); err != nil {
			return err
		}
	}
	checks := []proposal{check, {name: "test", cost: costTest, command: words("cargo test")}}
	d.add(s, "rust", "Rust", append(gates, d.perMember(s, checks, Cargo, crates, "Cargo.toml")...))
	return nil
}
