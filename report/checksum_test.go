package report

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"testing"
)

func sampleVerdicts() []*Verdict {
	return []*Verdict{
		New(Run{Fingerprint: "f", Filtered: []string{"b"}, Results: []Result{{Gate: "a", Reason: Passed, Observation: "set:state"}}}),
		New(Run{Fingerprint: "f", Results: []Result{{Gate: "a", Reason: NonZeroExit, Summary: "no"}}}),
		Setup(errors.New("no config")),
	}
}

func TestNoFlippedBitChangesAVerdict(t *testing.T) {
	for _, want := range sampleVerdicts() {
		intact := want.JSON()
		if _, err := parse(intact, true); err != nil {
			t.Fatal(err)
		}
		for bit := range 8 * len(intact) {
			text := slices.Clone(intact)
			text[bit/8] ^= 1 << (bit % 8)
			if got, err := parse(text, true); err == nil {
				if got.Problem != "" && got.ExitCode == ExitInfrastructure {
					got.ExitCode = ExitSetup // a bit apart, and as red
				}
				if got.GeneratedAt = want.GeneratedAt; !reflect.DeepEqual(got, want) {
					t.Fatalf("read %s", text)
				}
			}
		}
	}
}

func FuzzVerdict(f *testing.F) {
	for _, v := range sampleVerdicts() {
		f.Add(v.JSON())
		f.Add(bytes.Replace(v.JSON(), []byte(`"failedGate": "a"`), []byte(`"failedGate": "c"`), 1))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		v, err := parse(text, false)
		if err != nil {
			return
		}
		if v.OK && slices.ContainsFunc(v.Gates, func(r Result) bool { return r.WentWrong() }) {
			t.Error("green, with a gate that went wrong")
		}
		for _, all := range []bool{false, true} {
			if b := v.Brief(all); (b.ExitCode == ExitOK) != v.OK || b.Text() == "" {
				t.Errorf("the briefing is %+v", b)
			}
		}
		if _, err := parse(v.JSON(), true); err != nil {
			t.Errorf("it cannot be read again: %v", err)
		}
	})
}
