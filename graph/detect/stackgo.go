package detect

func (d *drafter) draftGo(s, top *site) error {
	sources := []string{"**/*.go", "!**/testdata", "!**/vendor"}
	gates := []proposal{{
		name: "format", cost: costFormat, command: words("gofmt -l {changed}"), fix: words("gofmt -w {changed}"),
		failOnOutput: true, perFile: true, files: sources, inputs: sources,
	}}
	checks := []proposal{
		{name: "vet", cost: costTypes, command: words("go vet ./...")},
		{name: "test", cost: costTest, command: words("go test ./...")},
	}
	if s.has(".golangci.*") || top.has(".golangci.*") {
		const lint = "golangci-lint run --allow-parallel-runners"
		checks = append(checks, proposal{name: "lint", cost: costTypeTest, command: words(lint), fix: words(lint + " --fix")})
	} else if s.has("staticcheck.conf") {
		checks = append(checks, proposal{name: "lint", cost: costTypeTest, command: words("staticcheck ./...")})
	}
	var modules []string
	if s.has("go.work") {
		var err error
		if modules, err = d.memberDirs(s, Go); err != nil {
			return err
		}
	}
	d.add(s, "go", "Go", append(gates, d.perMember(s, checks, Go, modules, "go.mod")...))
	return nil
}

// perMember runs the checks in each member, or at s if it has none.
func (d *drafter) perMember(s *site, checks []proposal, kind Kind, members []string, manifest string) (gates []proposal) {
	inputs := s.withNeighbours(manifest)
	for _, check := range checks {
		if len(members) > 0 {
			gates = append(gates, d.spread(s, check, kind, members, manifest)...)
		} else {
			check.inputs = inputs
			gates = append(gates, check)
		}
	}
	return gates
}
