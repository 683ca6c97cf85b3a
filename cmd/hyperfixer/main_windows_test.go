package main_test

import "testing"

func TestScripts(t *testing.T) {
	t.Skip("the scripts' gates need a POSIX shell and signals")
}
