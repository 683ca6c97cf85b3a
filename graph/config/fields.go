package config

// Each field has its key, whether it is required, its type and description for
// the JSON Schema, and its decoder.

func configFields() []field[document] {
	return []field[document]{
		{"gates", true, gateList, "The checks to run.", decodeGates},
		{"failFast", false, boolean, "After a failure or an error, skip the costlier gates. The default is true.",
			func(d *decoder, n node, c *document) { c.FailFast = d.bool(n) }},
		{"outDir", false, nonEmptyText, "Where the verdict, logs and cache go. The default is .hyperfixer.",
			func(d *decoder, n node, c *document) { c.OutDir = d.outDir(n) }},
		{"ignoreEnv", false, textList, "Globs for the names of environment variables that stay out of cache keys.",
			func(d *decoder, n node, c *document) { c.IgnoreEnv = d.globs(n) }},
		{"cache", false, cacheObject, "Settings of the cache.",
			func(d *decoder, n node, c *document) { decodeObject(d, n, `"cache"`, cacheFields(), c) }},
		{"$schema", false, anyText, "Where an editor finds this schema.",
			func(d *decoder, n node, _ *document) { d.string(n) }},
	}
}

func cacheFields() []field[document] {
	return []field[document]{
		{"maxSize", false, byteSize, `The size that the cache is trimmed to: bytes, or a string such as "500MB". The default is 2 GB.`,
			func(d *decoder, n node, c *document) { c.CacheMaxSize = d.size(n) }},
		{"remote", false, httpURL, "The URL of a server that speaks Bazel's HTTP cache protocol, without credentials.",
			func(d *decoder, n node, c *document) { c.CacheRemote = d.remote(n) }},
	}
}

func gateFields() []field[gateEntry] {
	return []field[gateEntry]{
		{"name", true, nonEmptyText, "The gate's name, unique in the config.",
			func(d *decoder, n node, g *gateEntry) { g.Name, g.name = d.nonEmptyString(n), n }},
		{"cost", true, anyNumber, "Cheaper gates run first, and gates of equal cost run together.",
			func(d *decoder, n node, g *gateEntry) { g.Cost, _ = d.number(n) }},
		{"command", false, nonEmptyList, "The program and its arguments, run without a shell. The argument {changed} becomes a list of files.",
			func(d *decoder, n node, g *gateEntry) { g.Command = d.command(n) }},
		{"inputs", false, autoOrList, `Globs for what the command reads, or "auto" for what git sees. Without inputs a gate is never cached.`,
			func(d *decoder, n node, g *gateEntry) { g.Inputs = d.inputs(n) }},
		{"dir", false, anyText, "The working directory, relative to the config or, with each, to the package.",
			func(d *decoder, n node, g *gateEntry) { g.Dir = d.dir(n) }},
		{"each", false, workspaceOrList, `Makes one gate a package, named NAME:DIR: "workspace" for every member, or directory globs.`,
			func(d *decoder, n node, g *gateEntry) { g.each, g.eachAt = d.each(n), n }},
		{"detect", false, recipeName, "With each, in place of command: each package gets the command that suits it, or no gate.",
			func(d *decoder, n node, g *gateEntry) { g.recipe, g.recipeAt = d.recipe(n), n }},
		{"dependsOn", false, textList, "Gates that must pass first. ^NAME is that gate in the packages that this one depends on.",
			func(d *decoder, n node, g *gateEntry) { g.DependsOn, _ = d.strings(n); g.dependsOn = n }},
		{"parser", false, parserName, "The parser to hear first. By default the output's format is recognised.",
			func(d *decoder, n node, g *gateEntry) { g.Parser = d.parser(n) }},
		{"fixCommand", false, textList, "What hyperfixer fix runs before it verifies.",
			func(d *decoder, n node, g *gateEntry) { g.FixCommand, _ = d.argv(n) }},
		{"files", false, textList, "Globs for the files that {changed} may stand for. The default is the inputs.",
			func(d *decoder, n node, g *gateEntry) { g.Files = d.globs(n) }},
		{"env", false, textMap, "Environment variables to set.",
			func(d *decoder, n node, g *gateEntry) { g.Env = d.env(n) }},
		{"timeoutMs", false, positiveNumber, "Milliseconds after which the command is stopped. The default is 600000.",
			func(d *decoder, n node, g *gateEntry) { g.Timeout = d.milliseconds(n) }},
		{"optional", false, boolean, "Skip the gate if its program is missing.",
			func(d *decoder, n node, g *gateEntry) { g.Optional = d.bool(n) }},
		{"enabled", false, boolean, "false leaves the gate out unless --only names it.",
			func(d *decoder, n node, g *gateEntry) { g.Disabled = !d.bool(n) }},
		{"report", false, nonEmptyText, "A file that the command writes, such as SARIF or JUnit XML, parsed in place of its output.",
			func(d *decoder, n node, g *gateEntry) { g.Report = slashed(d.nonEmptyString(n)) }},
		{"outputs", false, textList, "Globs for what the command writes: stored with a pass and restored on a hit.",
			func(d *decoder, n node, g *gateEntry) { g.Outputs, g.outputs = d.globs(n), n }},
		{"perFile", false, boolean, "The tool judges each file alone, so {changed} gets only the files that have not passed.",
			func(d *decoder, n node, g *gateEntry) { g.PerFile, g.perFile = d.bool(n), n }},
		{"observe", false, boolean, "false turns off the tracing of what the command reads.",
			func(d *decoder, n node, g *gateEntry) { g.Unobserved = !d.bool(n) }},
		{"failOnOutput", false, boolean, "Anything on stdout is a failure, whatever the exit code.",
			func(d *decoder, n node, g *gateEntry) { g.FailOnOutput = d.bool(n) }},
	}
}
