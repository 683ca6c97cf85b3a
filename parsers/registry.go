package parsers

// registry lists every tool. A line or a JSON object that several tools want is
// offered in this order, so a narrow format stands before a loose one.
func registry() []tool {
	return []tool{
		// JavaScript and TypeScript.
		tscTool(),
		bunTestTool(),
		eslintJSONTool(),

		// Go.
		goTestTool(),
		goBuildTool(),
		goVetTool(),
		gofmtTool(),
		staticcheckTool(),
		golangciTool(),

		// Python.
		pytestTool(),
		unittestTool(),
		mypyTool(),
		ruffTool(),
		pythonTool(),

		// Rust, C, Java and shell.

		// Formats and failures that belong to no one tool.
		fastCheckTool(),
		findingsJSONTool(),
		stackTraceTool(),
	}
}
