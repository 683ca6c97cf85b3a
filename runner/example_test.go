package runner_test

import (
	"context"
	"fmt"
	"os"

	"github.com/hyperfixer/hyperfixer/runner"
)

func Example() {
	outDir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(outDir)

	project, err := runner.Load(runner.Location{Dir: "testdata/example", OutDir: outDir})
	if err != nil {
		fmt.Println(err)
		return
	}
	verdict := project.Run(context.Background(), runner.Options{
		OnEvent: func(event runner.Event) {
			if finished, ok := event.(runner.Finished); ok {
				fmt.Println(finished.Result.Gate, finished.Result.Status)
			}
		},
	})
	fmt.Println(verdict.ExitCode, verdict.Advice())
	// Output:
	// whitespace pass
	// 0 OK, nothing to fix
}
