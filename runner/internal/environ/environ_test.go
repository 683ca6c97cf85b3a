//go:build unix

package environ

import (
	"slices"
	"testing"
)

func TestKeyedLeavesOutNoiseAndThePlace(t *testing.T) {
	env := New([]string{"CI=1", "TERM=xterm", "GIT_DIR=/x", "MY_ID=7", "MY_MODE=a", "LIB=/work/app/lib:/work/apple", "PATH=/bin"},
		&Settings{Ignore: []string{"MY_*"}, Places: []string{"/work/app"}}).With(map[string]string{"MY_MODE": "b"})
	want := []Variable{{"CI", "1"}, {"LIB", placeMark(0) + "/lib:/work/apple"}, {"MY_MODE", "b"}}
	if got := env.Keyed(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMasksHideSecretsAlone(t *testing.T) {
	masks, _ := New([]string{"NPM_TOKEN=npm_abc", "PGPASSWORD=hunter2", "API_KEY=first line\nsecond line", "USE_TOKEN=true",
		"MAX_TOKENS=4096", "KEY_COLUMN=name", "DATABASE_URL=postgres://app:postgres@db/x"}, &Settings{}).Masks(nil)
	got := masks.String("npm_abc hunter2 second line true 4096 name postgres://app:postgres@db/x")
	if want := "*** *** *** true 4096 name postgres://app:***@db/x"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMarksCarryOutputToAnotherCheckout(t *testing.T) {
	in := func(root string) *Env {
		return New([]string{"REGION=eu-central-1", "SESSION=0123456789"}, &Settings{Ignore: []string{"SESSION"}, Places: []string{root}})
	}
	store, _ := in("/here").Marks()
	_, restore := in("/there").Marks()
	got := restore.String(store.String("/here/a.go eu-central-1 0123456789"))
	if want := "/there/a.go eu-central-1 ***"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
