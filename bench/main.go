// Command bench times the hyperfixer binary beside its peers on generated
// repositories and prints a Markdown table. It needs a Unix system with Go,
// git and npm. Run it from the repository: go run ./bench -help.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// options are the command line.
type options struct {
	shapes    []shape
	scenarios []scenario
	inputs    []inputStyle
	runs      int
	warmups   int
	cycles    int
	work      string
	binary    string
	setupOnly bool
	floor     string
}

func main() {
	var err error
	if len(os.Args) > 2 && os.Args[1] == launchArgument {
		err = launch(os.Args[2:])
	} else {
		err = benchmark()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func benchmark() error {
	opts, err := parseOptions()
	if err != nil {
		return err
	}
	if opts.floor != "" {
		return printFloor(opts.floor, opts.runs)
	}
	l, err := openLab(opts)
	if err != nil {
		return err
	}
	var rows []row
	var failures []error
	for _, size := range opts.shapes {
		if !slices.ContainsFunc(opts.scenarios, func(s scenario) bool { return s.runsOn(size) }) {
			continue
		}
		t, err := l.tree(size)
		if err != nil {
			return err
		}
		for _, s := range opts.scenarios {
			if !s.runsOn(size) || opts.setupOnly {
				continue
			}
			progress("%s: %s", size.name, s.name)
			measured, err := s.rows(l, t)
			if err != nil {
				failures = append(failures, fmt.Errorf("%s on the %s tree: %w", s.name, size.name, err))
			}
			rows = append(rows, measured...)
		}
	}
	if len(rows) > 0 {
		writeTable(os.Stdout, rows, opts)
	} else if len(failures) == 0 && !opts.setupOnly {
		return errors.New("none of these scenarios runs on these sizes")
	}
	return errors.Join(failures...)
}

func parseOptions() (options, error) {
	cacheDir, err := os.UserCacheDir()
	if err != nil {
		return options{}, err
	}
	var o options
	listFlag(&o.shapes, "sizes", shapes(), func(s shape) string { return s.name })
	listFlag(&o.scenarios, "scenarios", scenarios(), func(s scenario) string { return s.name })
	listFlag(&o.inputs, "inputs", inputStyles(), func(s inputStyle) string { return string(s) })
	flag.IntVar(&o.runs, "runs", 11, "timed runs of each command")
	flag.IntVar(&o.warmups, "warmups", 2, "untimed runs before them")
	flag.IntVar(&o.cycles, "cycles", 1000, "edit-and-run cycles in the aged scenario")
	flag.StringVar(&o.work, "work", filepath.Join(cacheDir, "hyperfixer-bench"), "`folder` that keeps peers and trees between runs")
	flag.StringVar(&o.binary, "binary", "", "time this `file` instead of building one")
	flag.BoolVar(&o.setupOnly, "setup", false, "only install the peers and generate the trees")
	flag.StringVar(&o.floor, "floor", "", "only time one stat of each file in this `folder`, the floor of a cached run")
	flag.Parse()
	if flag.NArg() > 0 {
		return o, fmt.Errorf("unexpected argument %q", flag.Arg(0))
	}
	if o.runs < 1 || o.cycles < 1 || o.warmups < 0 {
		return o, errors.New("-runs and -cycles must be at least 1, and -warmups at least 0")
	}
	o.work, err = filepath.Abs(o.work)
	return o, err
}

// listFlag declares a flag that picks from all by name, and defaults to all.
func listFlag[T any](chosen *[]T, flagName string, all []T, name func(T) string) {
	var names []string
	for _, item := range all {
		names = append(names, name(item))
	}
	*chosen = all
	flag.Func(flagName, "comma-separated `names` (default "+strings.Join(names, ",")+")", func(list string) error {
		*chosen = nil
		for wanted := range strings.SplitSeq(list, ",") {
			i := slices.Index(names, wanted)
			if i < 0 {
				return fmt.Errorf("unknown name %q", wanted)
			}
			*chosen = append(*chosen, all[i])
		}
		return nil
	})
}

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
