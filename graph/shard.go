package graph

import (
	"fmt"
	"strconv"
	"strings"
)

// MaxShards bounds the work of dividing a plan. CI matrices stop at 200 or 256 jobs.
const MaxShards = 1000

// Shard is one of the shares into which a plan is divided. The zero Shard is the whole plan.
type Shard struct {
	// Index runs from 1 to Count.
	Index int `json:"index"`
	Count int `json:"count"`
}

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(before)
	count, badCount := strconv.Atoi(after)
	if badIndex != nil || badCount != nil {
		return Shard{}, fmt.Errorf("a shard is written I/N, such as 2/4, not %q", text)
	}
	shard := Shard{index, count}
	return shard, shard.Check()
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Check returns an error unless s is one of at most MaxShards shards.
func (s Shard) Check() error {
	if s.Index < 1 || s.Index > s.Count || s.Count > MaxShards {
		return fmt.Errorf("there is no shard %s: I runs from 1 to N, and N up to %d", s, MaxShards)
	}
	return nil
}

// share returns the steps of one shard, with all that they depend on.
func (p *Plan) share(shard Shard) *Plan {
	held := newDivider(p.Steps).divide(shard)
	share := &Plan{Filtered: p.Filtered, Whole: make([]string, len(p.Steps))}
	position := make([]int, len(p.Steps))
	for i, step := range p.Steps {
		if share.Whole[i] = step.Gate.Name; held[i] {
			position[i] = len(share.Steps)
			share.Steps = append(share.Steps, step)
		} else {
			share.Filtered = append(share.Filtered, step.Gate.Name)
		}
	}
	for _, step := range share.Steps {
		for k, need := range step.Needs {
			step.Needs[k] = position[need]
		}
	}
	return share
}
