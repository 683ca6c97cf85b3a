package graph

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxNamesListed = 20
	// maxComparedLen bounds the quadratic cost of editDistance.
	maxComparedLen = 200
)

// Suggest returns the end of a message about an unknown name: the nearest of
// the valid names or, when none is near, a list of them.
func Suggest(name string, valid []string) string {
	if nearest, ok := nearest(name, valid); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	if len(valid) == 0 {
		return ""
	}
	return "; expected one of " + strings.Join(abridge(valid), ", ")
}

func abridge(names []string) []string {
	if len(names) <= maxNamesListed {
		return names
	}
	return append(slices.Clone(names[:maxNamesListed]), fmt.Sprintf("(%d more)", len(names)-maxNamesListed))
}

func nearest(name string, valid []string) (best string, found bool) {
	if len(name) > maxComparedLen {
		return "", false
	}
	name = strings.ToLower(name)
	bestDistance := max(2, len(name)/3) + 1
	for _, candidate := range valid {
		if max(len(candidate)-len(name), len(name)-len(candidate)) >= bestDistance {
			continue
		}
		if d := editDistance(name, strings.ToLower(candidate)); d < bestDistance && d < len(name) {
			best, bestDistance, found = candidate, d, true
		}
	}
	return best, found
}

// editDistance counts the bytes to insert, delete or replace to turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
