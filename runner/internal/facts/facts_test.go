package facts

import (
	"slices"
	"testing"
)

func TestDifferences(t *testing.T) {
	earlier := List{{"command", 1}, {"a", 1}, {"b", 1}, {"c", 1}, {"z", 1}}
	now := List{{"command", 1}, {"a", 2}, {"c", 1}, {"d", 1}, {"z", 1}}
	if got, want := now.Differences(Decode(earlier.Encode())), []string{"a changed", "d added", "b removed"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(List{{"src/a.ts", 7}}.Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if l := Decode(data); !slices.Equal(Decode(l.Encode()), l) {
			t.Errorf("%v does not survive encoding", l)
		}
	})
}
