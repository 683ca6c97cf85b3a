package main

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"strconv"
)

const (
	// seed fixes every source file. Trees on disk are reused while it stays
	// the same, so change it with any change to how sources are made.
	seed = 1

	filesPerDirectory = 12
	medianFileSize    = 2048
	// Sizes are log-normal, as in real repositories: one file in twenty is over 7 KB.
	fileSizeSigma = 0.8
)

// shape is the size and kind of a tree.
type shape struct {
	name     string
	files    int // in packages, their manifests included
	packages int
	stack    stack
}

func shapes() []shape {
	return []shape{
		{"small", 60, 3, flat}, {"medium", 10_000, 50, flat}, {"large", 100_000, 200, flat},
		{"graph", 100_000, 1000, layered}, {"outputs", 10_050, 50, copying},
		{"typescript", 480, 12, typescript}, {"go", 480, 12, golang},
	}
}

// file is a generated file; its path is slash-separated and relative to the root.
type file struct {
	path    string
	content []byte
}

func packageName(pkg int) string { return fmt.Sprintf("pkg%03d", pkg) }

func packageDir(pkg int) string { return "packages/" + packageName(pkg) }

func (s shape) sourcesPerPackage() int { return s.files/s.packages - 1 }

// sourcePath names the nth source. Consecutive ones lie in different packages.
func (s shape) sourcePath(n int) string {
	pkg, i := n%s.packages, n/s.packages%s.sourcesPerPackage()
	return fmt.Sprintf("%s/src/module%02d/file%03d.ts", packageDir(pkg), i/filesPerDirectory, i)
}

// sources yields the source files, package by package.
func (s shape) sources() iter.Seq[file] {
	return func(yield func(file) bool) {
		random := rand.New(rand.NewPCG(seed, uint64(s.files)))
		for pkg := range s.packages {
			for i := range s.sourcesPerPackage() {
				var source file
				if s.stack.isReal() {
					source = s.program(pkg, i)
				} else {
					source = file{s.sourcePath(i*s.packages + pkg), sourceText(random)}
				}
				if !yield(source) {
					return
				}
			}
		}
	}
}

func sourceText(random *rand.Rand) []byte {
	size := int(medianFileSize * math.Exp(fileSizeSigma*random.NormFloat64()))
	var text []byte
	for len(text) < size {
		text = append(text, "export const value_"...)
		text = strconv.AppendUint(text, uint64(random.Uint32()), 36)
		text = append(text, " = compute(input, "...)
		text = strconv.AppendInt(text, random.Int64N(1000), 10)
		text = append(text, ");\n"...)
	}
	return text
}
