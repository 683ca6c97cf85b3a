package main

import "fmt"

// functionsPerFile makes a program's file about as long as the median source.
const functionsPerFile = 12

func (s shape) programPath(pkg, i int) string {
	if s.stack == golang {
		return fmt.Sprintf("%s/src/file%03d.go", packageDir(pkg), i)
	}
	return fmt.Sprintf("%s/src/file%03d.ts", packageDir(pkg), i)
}

// program is a source that compiles, and calls into each package that its own needs.
func (s shape) program(pkg, i int) file {
	var text, calls []byte
	importLine := "import * as %[1]s from \"%[1]s\";\n"
	function := "\nexport function Sum%d_%d(values: readonly number[]): number {\n  let total = 0;\n" +
		"  for (const value of values) total += value * %[2]d;\n  return total%s;\n}\n"
	if s.stack == golang {
		text = fmt.Appendf(nil, "package %s\n\n", packageName(pkg))
		importLine = "import %[1]s \"example.invalid/%[1]s/src\"\n"
		function = "\nfunc Sum%d_%d(values []int) (total int) {\n\tfor _, value := range values {\n" +
			"\t\ttotal += value * %[2]d\n\t}\n\treturn total%s\n}\n"
	}
	for _, need := range needs(pkg) {
		text = fmt.Appendf(text, importLine, packageName(need))
		calls = fmt.Appendf(calls, " + %s.Sum%d_1(values)", packageName(need), i)
	}
	for n := range functionsPerFile {
		text = fmt.Appendf(text, function, i, n, calls)
	}
	return file{s.programPath(pkg, i), text}
}

// toolchainFiles is what a real compiler needs beside the programs.
func (s shape) toolchainFiles() []file {
	switch s.stack {
	case typescript:
		return s.typescriptFiles()
	case golang:
		return s.goFiles()
	}
	return nil
}

func (s shape) typescriptFiles() []file {
	files := []file{s.originalGates(func(dir string) []string { return []string{"tsc", "-p", dir} })}
	var index []byte
	for i := range s.sourcesPerPackage() {
		index = fmt.Appendf(index, "export * from \"./file%03d\";\n", i)
	}
	for pkg := range s.packages {
		files = append(files, file{packageDir(pkg) + "/src/index.ts", index}, jsonFile(packageDir(pkg)+"/tsconfig.json", object{
			"include": []string{"src"},
			"compilerOptions": object{
				"strict": true, "declaration": true, "skipLibCheck": true, "outDir": "dist", "rootDir": "src",
				"target": "es2022", "lib": []string{"es2022"}, "types": []string{}, "module": "preserve",
				"paths": object{"*": []string{"../*/dist"}},
			},
		}))
	}
	return files
}

func (s shape) goFiles() []file {
	const test = "package %s\n\nimport \"testing\"\n\nfunc TestSum(t *testing.T) {\n" +
		"\tif Sum0_2([]int{1}) < 2 {\n\t\tt.Error(\"too small\")\n\t}\n}\n"
	files := []file{s.originalGates(func(dir string) []string { return []string{"go", "-C", dir, "test", "./..."} })}
	work := []byte("go 1.24\n\n")
	for pkg := range s.packages {
		name, dir := packageName(pkg), packageDir(pkg)
		work = fmt.Appendf(work, "use ./%s\n", dir)
		module := fmt.Appendf(nil, "module example.invalid/%s\n\ngo 1.24\n", name)
		for _, need := range needs(pkg) {
			module = fmt.Appendf(module, "\nrequire example.invalid/%[1]s v0.0.0\nreplace example.invalid/%[1]s => ../%[1]s\n", packageName(need))
		}
		files = append(files, file{dir + "/go.mod", module}, file{dir + "/src/sum_test.go", fmt.Appendf(nil, test, name)})
	}
	return append(files, file{"go.work", work})
}
