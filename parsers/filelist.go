package parsers

import (
	"path/filepath"
	"strings"
)

// fileListTool reads output that is nothing but files of the project, one a
// line, as that of "prettier -l" is.
func fileListTool() tool {
	return tool{
		rank: guessed,
		ends: []string{
			".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".json", ".jsonc", ".vue", ".svelte", ".astro",
			".css", ".scss", ".less", ".html", ".md", ".mdx", ".yml", ".yaml", ".graphql", ".sh",
		},
		lines: func(s *sink) lineReader { return &fileListReader{sink: s} },
	}
}

type fileListReader struct {
	*sink
	// files wait for the end of the list, since a file's name may also head a report.
	files []string
	// isPrettier is set if the gate or a runner's echo names it.
	isPrettier bool
}

func (r *fileListReader) line(text string) claim {
	if len(r.files) == 0 {
		r.isPrettier = r.lane.channel.options.Parser == "prettier" || strings.Contains(r.before(1)+r.before(2), "prettier ")
		if !r.isPrettier && r.lane.count > 1 {
			return pass
		}
	}
	switch {
	case text == unindent(text) && looksLikeFile(text) && !strings.Contains(text, ":") && !filepath.IsAbs(text) && len(text) <= maxPath:
		if len(r.files) == MaxFindings {
			r.flush()
		}
		r.files = append(r.files, strings.Clone(text))
		return watch
	case text == "":
		return watch
	case text == "Failed", r.isPrettier && text == unindent(text), hasAnyPrefix(text, "make: ", "make["):
		r.flush()
	}
	r.files = nil
	return pass
}

func (r *fileListReader) flush() {
	message := "listed by the tool, as a formatter lists the files that are not formatted"
	if r.isPrettier {
		message = prettierUnformatted
	}
	for _, file := range r.files {
		r.record(candidate{Finding: Finding{File: file, Message: message}, needsFile: true})
	}
	r.files = nil
}
