package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestExpansionPastALimitIsRefused(t *testing.T) {
	const packages = 1000
	root := t.TempDir()
	for i := range packages {
		if err := os.MkdirAll(filepath.Join(root, "p", fmt.Sprint(i)), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	parse := func(count int, fields string) error {
		gates := []string{`{"name": "all", "cost": 1, "command": ["true"], "each": ["p/*"]}`}
		for i := range count {
			gates = append(gates, fmt.Sprintf(`{"name": "g%d", "cost": 1, "command": ["true"], %s}`, i, fields))
		}
		_, err := Parse(filepath.Join(root, FileName), []byte(`{"gates": [`+strings.Join(gates, ",")+`]}`))
		return err
	}
	if err := parse(maxGates/packages-1, `"each": ["p/*"]`); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	for want, err := range map[string]error{
		"limit of 100000 gates":         parse(maxGates/packages, `"each": ["p/*"]`),
		"limit of 5000000 dependencies": parse(maxEdges/packages+5, `"dependsOn": ["all"]`),
	} {
		if err == nil || strings.Count(err.Error(), want) != 1 {
			t.Errorf("got %v, want one mention of the %s", err, want)
		}
	}
}
