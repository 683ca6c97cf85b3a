package runner

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"github.com/hyperfixer/hyperfixer/graph"
	"github.com/hyperfixer/hyperfixer/report"
)

// scheduler takes one cost group at a time through the run. Only its own
// goroutine touches it; a task belongs to a worker from launch until done.
type scheduler struct {
	*run
	ready   []*task // their needs have settled
	queue   []*task // prepared, and not in the cache
	running int
	done    chan *task
	failed  bool
}

// schedule settles every step of the plan, and returns the tasks in the plan's order.
func (r *run) schedule(ctx context.Context, plan *graph.Plan) []*task {
	tasks := newTasks(plan)
	s := &scheduler{run: r, done: make(chan *task)}
	ctx, stop := context.WithCancel(ctx)
	defer func() { // only a panic leaves commands running
		for stop(); s.running > 0; s.running-- {
			<-s.done
		}
	}()

	waiting := slices.Clone(tasks)
	slices.SortStableFunc(waiting, func(a, b *task) int { return cmp.Compare(a.Cost, b.Cost) })
	for len(waiting) > 0 {
		size := slices.IndexFunc(waiting, func(t *task) bool { return t.Cost != waiting[0].Cost })
		if size < 0 {
			size = len(waiting)
		}
		s.runGroup(ctx, waiting[:size])
		s.cover(waiting[:size])
		waiting = waiting[size:]
	}
	return tasks
}

func newTasks(plan *graph.Plan) []*task {
	tasks := make([]*task, len(plan.Steps))
	for i, step := range plan.Steps {
		tasks[i] = &task{Step: step, pending: len(step.Needs)}
	}
	for _, t := range tasks {
		for _, i := range t.Needs {
			t.needs = append(t.needs, tasks[i])
			tasks[i].dependents = append(tasks[i].dependents, t)
		}
	}
	return tasks
}

func (s *scheduler) runGroup(ctx context.Context, group []*task) {
	halted := s.failed && s.project.Config.FailFast && !s.NoFailFast
	for _, t := range group {
		if t.pending == 0 {
			s.ready = append(s.ready, t)
		}
	}
	for {
		for len(s.ready) > 0 && !s.cache.server.gathers(len(s.queue)+s.running >= s.Jobs) {
			wave := s.ready
			s.ready = nil
			s.admit(ctx, wave, halted)
		}
		if s.launch(ctx); s.running == 0 {
			return
		}
		t := <-s.done
		s.running--
		s.cache.checkpoint(ctx)
		s.history.add(t.result)
		s.settle(t)
	}
}

// admit settles those of a wave that need no command, and queues the others.
// They are all keyed on one view, before any of them runs.
func (s *scheduler) admit(ctx context.Context, wave []*task, halted bool) {
	if s.deciding != nil {
		s.deciding.RLock()
		defer s.deciding.RUnlock()
	}
	v := s.views.current()
	v.Each(len(wave), func(i int) {
		t := wave[i]
		switch blocker := slices.IndexFunc(t.needs, (*task).blocks); {
		case ctx.Err() != nil:
			t.result = *outcome(t.Gate, report.Interrupted, "interrupted")
		case halted:
			t.result = *outcome(t.Gate, report.EarlierFailure, "earlier gate failed")
		case blocker >= 0:
			t.result = *outcome(t.Gate, report.DependencyFailed, "earlier gate failed: it needs "+t.needs[blocker].Gate.Name)
		default:
			t.guarded(func() {
				s.prepare(v, t)
				s.decide(ctx, t)
			})
		}
	})
	s.cache.awaitRemote(ctx, v)
	queued := len(s.queue)
	for _, t := range wave {
		if err := v.Overflow(); err != nil {
			t.result = *outcome(t.Gate, report.Misconfigured, err.Error())
		}
		if t.settled() {
			s.settle(t)
		} else {
			s.queue = append(s.queue, t)
		}
	}
	if len(s.queue) > queued && len(s.queue)+s.running > s.Jobs {
		s.order(queued)
	}
}

// order sorts the queue, in which the tasks from the given position on are new.
// A few are put in their places, so that a long queue is not sorted once a gate.
func (s *scheduler) order(from int) {
	if few := len(s.queue)-from <= s.Jobs; !few || from <= s.Jobs {
		slices.SortStableFunc(s.queue, s.history.compare)
		return
	}
	for i := from; i < len(s.queue); i++ {
		t := s.queue[i]
		place := sort.Search(i, func(k int) bool { return s.history.compare(s.queue[k], t) > 0 })
		copy(s.queue[place+1:i+1], s.queue[place:i])
		s.queue[place] = t
	}
}

func (s *scheduler) launch(ctx context.Context) {
	if len(s.queue) > 0 || s.running > 0 {
		s.cache.release() // others may need it while we wait
	}
	for ; len(s.queue) > 0 && s.running < s.Jobs; s.running++ {
		t := s.queue[0]
		s.queue = s.queue[1:]
		s.beforeCommand()
		s.emit(Started{t.Gate.Name})
		go func() {
			t.guarded(func() {
				if resident := s.project.resident; resident != nil {
					resident.flights.perform(ctx, s.run, t)
				} else {
					s.perform(ctx, t)
				}
			})
			t.confront()
			s.done <- t
		}()
	}
}

// settle announces a task's result and frees the dependents in its group.
func (s *scheduler) settle(t *task) {
	t.view, t.sight, t.passed, t.set, t.invocation = nil, nil, nil, nil, invocation{} // or every view would stay in memory
	s.failed = s.failed || t.result.WentWrong()
	s.emit(Finished{t.result})
	for _, dependent := range t.dependents {
		if dependent.pending--; dependent.pending == 0 && dependent.Cost == t.Cost {
			s.ready = append(s.ready, dependent)
		}
	}
}

func (t *task) guarded(do func()) {
	if err := guard(do); err != nil {
		t.result = *outcome(t.Gate, report.Crashed, err.Error())
	}
}
