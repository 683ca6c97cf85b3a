package remote

import (
	"sync"
	"time"
)

// A server may cost a run 2 s. These add up to less, to leave time for giving up.
const (
	// allowance is how long a run waits without progress, in all.
	allowance = 1500 * time.Millisecond
	// uploadReserve is the part of it that look-ups cannot use.
	uploadReserve = 400 * time.Millisecond
	// maxGrace is how much waiting a transfer can pay for in advance.
	maxGrace = 300 * time.Millisecond
	// byteWorth makes 1 MB/s, over all transfers, the least that is progress.
	byteWorth = time.Microsecond
)

// patience is the account of a run's waiting. Its clock runs only while the run
// waits for a lane that has a request out, so what overlaps with work is free.
type patience struct {
	mu      sync.Mutex
	spent   time.Duration
	grace   time.Duration
	awaited *lane
	since   time.Time
	alarm   *time.Timer
}

func (p *patience) ticking() bool { return p.awaited != nil && p.awaited.requests > 0 }

// update brings the account up to now, changes it, and stops the awaited lane if it is overdrawn.
func (p *patience) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if p.ticking() {
		waited := now.Sub(p.since)
		p.spent, p.grace = p.spent+max(0, waited-p.grace), max(0, p.grace-waited)
	}
	p.since = now
	change()
	if p.alarm != nil {
		p.alarm.Stop()
	}
	if !p.ticking() {
		return
	}
	if left := p.awaited.allowance + p.grace - p.spent; left > 0 {
		p.alarm = time.AfterFunc(left, func() { p.update(func() {}) })
	} else {
		p.awaited.stop(errSlow)
	}
}

// charge adds to the time spent, or with a negative one pays it back.
func (p *patience) charge(cost time.Duration) {
	p.update(func() { p.spent = max(0, p.spent+cost) })
}

// Write counts bytes as progress.
func (p *patience) Write(data []byte) (int, error) {
	p.update(func() { p.grace = min(maxGrace, p.grace+time.Duration(len(data))*byteWorth) })
	return len(data), nil
}
