package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/internal/memo"
	"github.com/hyperfixer/hyperfixer/report"
	"github.com/hyperfixer/hyperfixer/runner/internal/environ"
)

// Options shapes one run. The zero Options verifies every enabled gate.
type Options struct {
	// Only and MaxCost select gates, along with what they depend on.
	Only    []string
	MaxCost *float64
	// Shard, if set, takes one share of the selected gates. report.Merge joins the verdicts.
	Shard graph.Shard
	// Fix runs the gates' fixCommands first.
	Fix bool
	// Changed narrows {changed} to the files that git reports as changed.
	Changed bool
	// Since selects the gates that the changes since the merge base with this
	// revision can affect, and narrows {changed} to those changes.
	Since string
	// Staged verifies what the next commit would hold, in place of the working
	// tree: the index, or the file that GIT_INDEX_FILE names in Env.
	Staged bool
	// Rev verifies a commit, in place of the working tree.
	Rev string
	// NoCache reads nothing from the cache and stores no pass.
	NoCache bool
	// VerifyCache runs the gates that would be hits too, and marks those that fail
	// as CacheRefuted. It implies NoFailFast, so that every pass is tried.
	VerifyCache bool
	// RemoteWrite uploads new passes to the remote cache, as HYPERFIXER_REMOTE_WRITE=1 in Env does.
	RemoteWrite bool
	// NoFailFast runs costlier gates after a failure too.
	NoFailFast bool
	// Wait waits for a run in progress, where the default is to be refused.
	Wait bool
	// Jobs is how many commands run at once: by default the CPU count, at least 4.
	Jobs int
	// Env is the environment that gates inherit; by default this process's.
	Env []string `json:"-"`
	// Stream asks for Output events.
	Stream bool
	// OnEvent hears of the run's progress.
	OnEvent func(Event) `json:"-"`
}

// run is what the stages of one run share.
type run struct {
	Options
	project *Project
	began   time.Time
	views   *views
	cache   *cache
	logs    *logs
	sets    *sets

	// decide settles a prepared task that needs no command.
	decide     func(context.Context, *task)
	lastPasses func() lastPasses
	changed    func() ([]string, error) // asks git, once
	history    *history
	dotenvs    memo.Table[string, []environ.Variable]
	unfinished sync.Once
	admit      func() // if set, is called before the first command

	// background is set on a run that a watcher started by itself. It holds no
	// lock, and leaves the verdict and the logs of others alone.
	background bool
	deciding   *sync.RWMutex

	emitting sync.Mutex
	warned   map[string]bool
}

// Run verifies the project and returns the verdict, which it also writes to the
// out dir. Whatever goes wrong is in the verdict. When ctx ends, the commands
// are stopped and the verdict is red.
func (p *Project) Run(ctx context.Context, options Options) *report.Verdict {
	r := p.newRun(options)
	if c := p.callWatcher(); c != nil {
		return r.throughWatcher(ctx, c)
	}
	return r.lockAndVerify(ctx)
}

func (p *Project) newRun(options Options) *run {
	if options.Jobs <= 0 {
		options.Jobs = max(4, runtime.NumCPU())
	}
	options.Changed = options.Changed || options.Since != ""
	options.NoFailFast = options.NoFailFast || options.VerifyCache
	if options.Env == nil {
		options.Env = os.Environ()
	}
	return &run{Options: options, project: p, began: time.Now(), warned: map[string]bool{}}
}

func (r *run) lockAndVerify(ctx context.Context) *report.Verdict {
	var waiting func(int)
	if r.Wait {
		waiting = func(pid int) { r.emit(Waiting{pid}) }
	}
	lock, err := r.project.out.lock(ctx, waiting)
	if err != nil && ctx.Err() != nil {
		return report.New(report.Run{Interrupted: true, Started: time.Now()})
	} else if err != nil {
		return report.Setup(err)
	}
	defer func() { r.warn(lock.Release()) }()
	return r.verifyAndRecord(ctx)
}

func (r *run) verifyAndRecord(ctx context.Context) *report.Verdict {
	var verdict *report.Verdict
	verify := r.verify
	if r.verifiesRevision() {
		verify = r.verifyRevision
	}
	if err := guard(func() { verdict = verify(ctx) }); err != nil {
		verdict = report.Internal(err)
	}
	r.warn(r.project.out.record(verdict))
	return verdict
}

// start sets up the stages, and makes the plan.
func (r *run) start(ctx context.Context) (*graph.Plan, error) {
	r.views = newViews(ctx, r.project, r.Env)
	r.logs = newLogs(r.project.shown())
	r.sets = newSets(r.project.shown())
	r.history = newHistory(r.project)
	r.cache = newCache(ctx, r)
	r.decide = r.cache.recall
	r.lastPasses = sync.OnceValue(func() lastPasses { return passesIn(r.project) })
	r.forgetChanges(ctx)

	filter := graph.Filter{Only: r.Only, MaxCost: r.MaxCost, Shard: r.Shard}
	if r.Since != "" {
		changed, err := r.changed()
		if err != nil {
			return nil, err
		}
		filter.Affected = r.affected(ctx, changed)
	}
	plan, err := r.project.Config.Graph.Plan(filter)
	if err != nil {
		return nil, err
	}
	return plan, r.checkFileLists(plan)
}

func (r *run) verify(ctx context.Context) *report.Verdict {
	started := time.Now()
	plan, err := r.start(ctx)
	defer r.cache.close(ctx)
	if err != nil {
		return report.Setup(err)
	}
	if !r.background {
		r.sweep(ctx)
	}
	share := r.share(plan)
	r.emit(Planned{plan})
	if r.Fix {
		r.fix(ctx, plan)
	}
	tasks := r.schedule(ctx, plan)

	summary := report.Run{Filtered: plan.Filtered, ChangedOnly: r.Changed, Started: started, Shard: share, ProjectDir: r.dirFromTop()}
	for _, t := range tasks {
		summary.Results = append(summary.Results, t.result)
	}
	summary.Fingerprint = r.views.current().fingerprint(r.Changed, tasks)
	if summary.Interrupted = ctx.Err() != nil; summary.Interrupted {
		summary.Fingerprint = ""
	}
	if !r.background {
		r.tidy(summary.Results)
	}
	r.warn(errors.Join(r.views.save(), r.history.save()))
	return report.New(summary)
}

// tidy removes the files that only earlier verdicts refer to.
func (r *run) tidy(results []report.Result) {
	r.logs.keepOnly(results)
	r.sets.keepOnly(results)
}

// beforeCommand leaves a red verdict on disk, in case this run is killed or asked about.
func (r *run) beforeCommand() {
	r.unfinished.Do(func() {
		r.cache.shelf.Store(nil)
		if r.admit != nil {
			r.admit()
		}
		r.lastPasses() // while the last verdict is there to read
		if !r.background {
			r.warn(r.project.out.record(report.Unfinished()))
		}
	})
}

// errInternal marks a bug in hyperfixer.
var errInternal = errors.New("internal error")

// guard turns a panic into an error, so that a bug ends in a red verdict.
func guard(do func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v\n%s", errInternal, cause, debug.Stack())
		}
	}()
	do()
	return nil
}
