package runner

import "slices"

// maxBacklog bounds the events kept for a reader that has stalled; the oldest go first.
const maxBacklog = 16 << 10

// backlog delivers a watcher's events from a goroutine of its own, so that a
// full pipe or a paused terminal holds up no gate and no caller.
type backlog struct {
	events    chan Event
	delivered chan struct{}
}

func newBacklog(deliver func(Event)) *backlog {
	b := &backlog{make(chan Event, maxBacklog), make(chan struct{})}
	go func() {
		defer close(b.delivered)
		for event := range b.events {
			if deliver != nil {
				deliver(event)
			}
		}
	}()
	return b
}

func (b *backlog) add(event Event) {
	if output, ok := event.(Output); ok {
		output.Data = slices.Clone(output.Data)
		event = output
	}
	for {
		select {
		case b.events <- event:
			return
		default:
		}
		select {
		case <-b.events:
		default:
		}
	}
}

// close waits for the rest to be delivered.
func (b *backlog) close() {
	close(b.events)
	<-b.delivered
}
