package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/hyperfixer/hyperfixer/graph/config"
	"github.com/hyperfixer/hyperfixer/internal/plain"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner"
)

type cacheCommands struct {
	Info  cacheInfoCommand  `cmd:"" help:"Print where the cache is and what it holds."`
	Prune cachePruneCommand `cmd:"" help:"Drop the least recently used passes."`
	Clean cacheCleanCommand `cmd:"" help:"Empty the cache."`
}

type cacheInfoCommand struct {
	JSON bool `name:"json" help:"Print the same as JSON."`
	locationFlags
}

func (c *cacheInfoCommand) execute() int {
	project, err := runner.Load(c.location())
	if err != nil {
		return setupError(err)
	}
	info, err := project.CacheInfo(context.Background())
	if err == nil && c.JSON {
		err = json.NewEncoder(os.Stdout).Encode(info)
	} else if err == nil {
		_, err = fmt.Printf("dir      %s\nsize     %s of %s\nrecords  %d\nblobs    %d\n",
			plain.Text(info.Dir), sizeText(info.Bytes), sizeText(info.MaxSize), info.Records, info.Blobs)
	}
	if err != nil {
		return infrastructureError(err)
	}
	return report.ExitOK
}

type cachePruneCommand struct {
	MaxSize     byteSize `placeholder:"SIZE" help:"Keep at most this much, such as 500MB (default: cache.maxSize)."`
	UnusedSince age      `placeholder:"DURATION" help:"Also drop what has not been used for this long, such as 7d or 12h."`
	locationFlags
}

func (c *cachePruneCommand) execute() int {
	keep := runner.Pruning{MaxSize: int64(c.MaxSize)}
	if c.UnusedSince > 0 {
		keep.UsedSince = time.Now().Add(-time.Duration(c.UnusedSince))
	}
	return shrinkCache(c.location(), func(p *runner.Project, ctx context.Context) error { return p.PruneCache(ctx, keep) })
}

type cacheCleanCommand struct{ locationFlags }

func (c *cacheCleanCommand) execute() int {
	return shrinkCache(c.location(), (*runner.Project).CleanCache)
}

func shrinkCache(at runner.Location, shrink func(*runner.Project, context.Context) error) int {
	project, err := runner.Load(at)
	if err != nil {
		return setupError(err)
	}
	ctx := context.Background()
	before, _ := project.CacheInfo(ctx) // a store that cannot be read can still be emptied
	if err := shrink(project, ctx); err != nil {
		return infrastructureError(err)
	}
	after, err := project.CacheInfo(ctx)
	if err != nil {
		return infrastructureError(err)
	}
	fmt.Printf("removed %d record(s), %s; kept %d, %s\n", max(0, before.Records-after.Records),
		sizeText(max(0, before.Bytes-after.Bytes)), after.Records, sizeText(after.Bytes))
	return report.ExitOK
}

func sizeText(bytes int64) string {
	size, units := float64(bytes), []string{"B", "KB", "MB", "GB", "TB"}
	for ; size >= 1000 && len(units) > 1; units = units[1:] {
		size /= 1000
	}
	return strings.TrimSuffix(strconv.FormatFloat(size, 'f', 1, 64), ".0") + " " + units[0]
}

// byteSize is a flag that takes what cache.maxSize does.
type byteSize int64

// UnmarshalText is called by kong.
func (s *byteSize) UnmarshalText(text []byte) error {
	size, ok := config.ParseSize(string(text))
	if !ok {
		return fmt.Errorf("%q is not a positive size, such as 500MB or 2GB", text)
	}
	*s = byteSize(size)
	return nil
}

// age is a flag that takes a Go duration or a number of days.
type age time.Duration

// UnmarshalText is called by kong.
func (a *age) UnmarshalText(text []byte) error {
	spelling, scale := string(text), age(1)
	if days, ok := strings.CutSuffix(spelling, "d"); ok {
		spelling, scale = days+"h", 24
	}
	duration, err := time.ParseDuration(spelling)
	if err != nil || duration <= 0 || age(duration) > math.MaxInt64/scale {
		return fmt.Errorf("%q is not a positive duration, such as 7d or 12h", text)
	}
	*a = age(duration) * scale
	return nil
}
