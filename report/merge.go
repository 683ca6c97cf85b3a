package report

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Merge joins the verdicts in files into one, in which each gate has its worst
// result. It is ExitSetup, with the results that there are, unless all are
// finished verdicts on one tree and together cover every gate.
func Merge(files []string) *Verdict {
	var parts []part
	var problems []error
	for _, file := range files {
		v, err := Read(file)
		if err == nil && v.Problem != "" {
			err = fmt.Errorf("%s is the verdict of a run that broke off: %s", file, v.Problem)
		}
		if err == nil && len(parts) > 0 {
			err = parts[0].agrees(part{file, v})
		}
		if err != nil {
			problems = append(problems, err)
		} else {
			parts = append(parts, part{file, v})
		}
	}
	if len(files) == 0 {
		problems = append(problems, errors.New("there is no verdict to merge"))
	}
	if len(parts) == 0 {
		return Setup(errors.Join(problems...))
	}
	merged, uncovered := combine(parts)
	if missing := missingShards(parts); len(missing) > 0 {
		problems = append(problems, fmt.Errorf("%d of %d shards missing (%s)", len(missing), parts[0].Shard.Count, listGates(missing)))
	}
	if len(uncovered) > 0 {
		problems = append(problems, fmt.Errorf("%d gate(s) uncovered (%s)", len(uncovered), listGates(uncovered)))
	}
	if len(problems) > 0 {
		return merged.Refused(errors.Join(problems...))
	}
	return merged
}

// part is a verdict to merge: a shard's, or that of a run that a filter narrowed.
type part struct {
	file string
	*Verdict
}

func (p part) fingerprint() string {
	if p.Shard != nil {
		return p.Shard.Fingerprint
	}
	return p.InputsFingerprint
}

// due names the gates that some part must have a result for.
func (p part) due() (names []string) {
	if p.Shard != nil {
		return p.Shard.Plan
	}
	return p.FilteredGates
}

func (p part) count() int {
	if p.Shard == nil {
		return 0
	}
	return p.Shard.Count
}

func (p part) agrees(other part) error {
	var cause string
	switch {
	case p.count() != other.count():
		cause = "they are not divided into the same number of shards"
	case p.fingerprint() != other.fingerprint() || p.fingerprint() == "":
		cause = "their fingerprints differ, so the config or an input did"
	case p.Covers != other.Covers || p.ChangedOnly != other.ChangedOnly || p.ProjectDir != other.ProjectDir,
		p.Shard != nil && !slices.Equal(p.Shard.Plan, other.Shard.Plan):
		cause = "they did not select the same gates and files; give each run the same flags"
	default:
		return nil
	}
	return fmt.Errorf("%s does not go with %s: %s", other.file, p.file, cause)
}

func combine(parts []part) (merged *Verdict, uncovered []string) {
	first := parts[0]
	var names []string
	if first.Shard != nil {
		names = slices.Clone(first.Shard.Plan)
	}
	worst := map[string]*Result{}
	for _, p := range parts {
		for i := range p.Gates {
			r := &p.Gates[i]
			if names = append(names, r.Gate); worst[r.Gate] == nil || r.worseThan(worst[r.Gate]) {
				worst[r.Gate] = r
			}
		}
	}
	run := Run{Fingerprint: first.fingerprint(), ChangedOnly: first.ChangedOnly, ProjectDir: first.ProjectDir}
	seen := map[string]bool{}
	take := func(names []string, without *[]string) {
		for _, name := range names {
			switch {
			case seen[name]:
			case worst[name] != nil:
				run.Results = append(run.Results, *worst[name])
			default:
				*without = append(*without, name)
			}
			seen[name] = true
		}
	}
	take(names, &uncovered)
	for _, p := range parts {
		take(p.due(), &uncovered)
	}
	take(first.FilteredGates, &run.Filtered)
	run.Filtered = append(run.Filtered, uncovered...)

	merged = New(run)
	merged.Covers = first.Covers
	for _, p := range parts {
		merged.DurationMs = max(merged.DurationMs, p.DurationMs)
		merged.PrivateCopy = merged.PrivateCopy || p.PrivateCopy
	}
	return merged, uncovered
}

// worseThan also takes a skip for worse than a pass, and a run for more telling than a hit.
func (r *Result) worseThan(other *Result) bool {
	mine, theirs := r.Reason.meaning(), other.Reason.meaning()
	if mine.exitCode != ExitOK || theirs.exitCode != ExitOK {
		return mine.outranks(theirs)
	}
	return other.Status == Pass && (r.Status == Skip || other.Cached)
}

func missingShards(parts []part) (missing []string) {
	for index := 1; index <= parts[0].count(); index++ {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.Shard.Index == index }) {
			missing = append(missing, strconv.Itoa(index))
		}
	}
	return missing
}
