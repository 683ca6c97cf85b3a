package main

import (
	"fmt"
	"os"

	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/report"
)

type schemaCommand struct{}

func (*schemaCommand) execute() (exitCode int) {
	schema, err := config.Schema()
	if err == nil {
		_, err = fmt.Printf("%s\n", schema)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "hyperfixer:", err)
		return report.ExitInfrastructure
	}
	return 0
}
