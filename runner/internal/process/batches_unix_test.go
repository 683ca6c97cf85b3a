//go:build unix

package process

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestBatchesFitEvenAsOneArgument(t *testing.T) {
	files := make([]string, 12000)
	for i := range files {
		files[i] = fmt.Sprint(strings.Repeat("d", i%400), i)
	}
	fixed := []string{":", strings.Repeat("x", 20000)}
	batches := Batches(fixed, files)
	if !slices.Equal(slices.Concat(batches...), files) || len(batches) > 30 {
		t.Fatalf("%d batches, or files lost", len(batches))
	}
	for _, batch := range batches {
		if exit, _, stderr := capture(t, shell(strings.Join(slices.Concat(fixed, batch), " "))); exit.Code != 0 {
			t.Fatalf("got %+v: %s", exit, stderr)
		}
	}
}

func TestBatchesAtTheEdges(t *testing.T) {
	huge := strings.Repeat("x", unixLineLimit)
	for want, got := range map[int][][]string{
		0: Batches(nil, nil),
		1: Batches([]string{huge}, []string{"a", "b"}),
		2: Batches(nil, []string{huge, "a", "b"}),
	} {
		if len(got) != want {
			t.Errorf("got %d batches, want %d", len(got), want)
		}
	}
}
