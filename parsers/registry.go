package parsers

// registry lists every tool. A line or a JSON object that several tools want is
// offered in this order, so a narrow format stands before a loose one.
func registry() []tool {
	return []tool{
		// An annotation may quote any other format.
		annotationsTool(),

		// JavaScript and TypeScript.
		tscTool(),
		bunTestTool(),
		eslintJSONTool(),
		eslintTool(),
		biomeTool(),
		oxlintTool(),
		prettierTool(),
		denoTool(),
		vitestTool(),
		vitestTAPTool(),
		jestTool(),
		jestJSONTool(),
		mochaTool(),
		tapeTool(),
		libtapTool(),
		nodeTestTool(),
		nodeMemoryTool(),
		jsSetupTool(),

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
		cargoTestTool(),
		rustcTool(),
		rustfmtTool(),
		cargoFailureTool(),
		linkerTool(),
		shellCheckTool(),
		gccTool(),
		javacTool(),
		javaTraceTool(),
		makeTool(),
		sarifTool(),
		junitTool(),

		// Formats and failures that belong to no one tool.
		fastCheckTool(),
		findingsJSONTool(),
		fileListTool(),
		stackTraceTool(),
	}
}
