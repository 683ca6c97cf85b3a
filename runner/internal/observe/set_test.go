package observe

import (
	"bytes"
	"slices"
	"testing"
)

func decode(set Set) (all []observation) {
	for _, chunk := range set.chunks() {
		all = slices.AppendSeq(all, observationsIn(chunk))
	}
	return all
}

func sample() []observation {
	return []observation{
		{"", "package.json", upwardAspect},
		{"/usr/lib", "a b\né", entryAspect},
		{"src", "deep", directoryAspect},
		{"src", "a.go", entryAspect},
		{"src", "", listingAspect},
	}
}

func TestASetKeepsItsObservations(t *testing.T) {
	shuffled := append(sample(), sample()...)
	slices.Reverse(shuffled)
	if got := decode(newSet(shuffled)); !slices.Equal(got, sample()) {
		t.Errorf("got %v", got)
	}
}

// FuzzSet feeds the decoder what a damaged store might.
func FuzzSet(f *testing.F) {
	f.Add([]byte(newSet(sample())))
	f.Add([]byte{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x01})
	keep := func(string, string) bool { return false }
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(decode(data)) > len(data) {
			t.Fatal("more observations than bytes")
		}
		clean := Set(data).Union(nil, keep)
		if again := clean.Union(data, keep); !bytes.Equal(again, clean) {
			t.Fatalf("%q became %q", clean, again)
		}
	})
}
