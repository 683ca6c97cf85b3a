package detect

func (d *drafter) draftDeno(s *site) {
	d.preamble = append(d.preamble, "deno-fmt-ignore-file")
	test := words("deno test --permit-no-files")
	var settings struct{ Tasks map[string]string }
	// Tasks that are objects do not decode, and leave the plain command.
	_ = s.decodeJSON(s.find("deno.json", "deno.jsonc"), &settings)
	if task := settings.Tasks["test"]; task != "" && hazardOf(settings.Tasks, "test") == "" {
		test = words("deno task test")
	} else if once := runOnce(task); once != nil {
		test = once
	}
	d.add(s, "deno", "Deno", []proposal{
		{name: "format", cost: costFormat, command: words("deno fmt --check"), fix: words("deno fmt")},
		{name: "lint", cost: costLint, command: words("deno lint"), fix: words("deno lint --fix")},
		{name: "typecheck", cost: costTypes, command: words("deno check .")},
		{name: "test", cost: costTest, command: test},
	})
}
