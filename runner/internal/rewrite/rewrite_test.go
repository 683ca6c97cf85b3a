package rewrite

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
)

func TestAStreamIsRewrittenHoweverItIsCut(t *testing.T) {
	table := New([]Pair{{"ab", "1"}, {"abca", "2"}, {"bb", "3"}, {"cab", ""}})
	reference := strings.NewReplacer("abca", "2", "cab", "", "ab", "1", "bb", "3")
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		text := make([]byte, random.IntN(24))
		for i := range text {
			text[i] = "abcd"[random.IntN(4)]
		}
		var streamed strings.Builder
		w := table.Writer(&streamed)
		for rest := text; len(rest) > 0; {
			n, _ := w.Write(rest[:random.IntN(len(rest)+1)])
			rest = rest[n:]
		}
		want := reference.Replace(string(text))
		if found, _ := table.OccursIn(iotest.OneByteReader(bytes.NewReader(text))); found != (want != string(text)) {
			t.Fatalf("%s: OccursIn says %v", text, found)
		}
		if err := w.Flush(); err != nil || streamed.String() != want || table.String(string(text)) != want {
			t.Fatalf("%s: streamed %q, whole %q, want %q (%v)", text, streamed.String(), table.String(string(text)), want, err)
		}
	}
}
