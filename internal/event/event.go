// Package event carries news to handlers that the rest of voiced knows nothing of.
//
// Each subscriber gets events in the order published, on its own goroutine. Publishing never waits:
// a subscriber that falls behind loses its own events, and one that panics loses that event. Both are counted.
package event

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"voiced/internal/intent"
	"voiced/internal/plan"
)

const queueSize = 256

// Event is something that voiced has said, with its occasion.
type Event struct {
	Time time.Time
	Text string
	// Optional is set when nothing has spoken the text, and a handler may.
	Optional bool
	// Heard is the utterance that the text replies to, and Report the commander's news that it words. Either may be nil.
	Heard  *intent.Meaning
	Report *plan.Report
	// Proposal is the id of the proposal that the text reads back.
	Proposal string
}

// Subscription is one handler's queue.
type Subscription struct {
	name     string
	priority int
	queue    chan Event
	lost     atomic.Uint64
}

// Lost counts the events that the handler missed or panicked on.
func (s *Subscription) Lost() uint64 { return s.lost.Load() }

// Bus may be used concurrently.
type Bus struct {
	log           *slog.Logger
	mu            sync.Mutex
	subscriptions []*Subscription
}

// NewBus returns a bus with no subscribers.
func NewBus(log *slog.Logger) *Bus { return &Bus{log: log} }

// Subscribe calls handle for each event until ctx ends. A lower priority is offered each event sooner.
func (b *Bus) Subscribe(ctx context.Context, name string, priority int, handle func(Event)) *Subscription {
	s := &Subscription{name: name, priority: priority, queue: make(chan Event, queueSize)}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.subscriptions = append(b.subscriptions, s)
	slices.SortStableFunc(b.subscriptions, func(a, b *Subscription) int { return cmp.Compare(a.priority, b.priority) })
	go func() {
		defer b.remove(s)
		for {
			select {
			case e := <-s.queue:
				b.deliver(s, handle, e)
			case <-ctx.Done():
				return
			}
		}
	}()
	return s
}

func (b *Bus) remove(s *Subscription) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.subscriptions = slices.DeleteFunc(b.subscriptions, func(other *Subscription) bool { return other == s })
}

func (b *Bus) deliver(s *Subscription, handle func(Event), e Event) {
	defer func() {
		if cause := recover(); cause != nil {
			b.log.Error("a handler panicked", "handler", s.name, "cause", cause, "lost", s.lost.Add(1))
		}
	}()
	handle(e)
}

// Publish offers an event to every subscriber.
func (b *Bus) Publish(e Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	e.Time = time.Now()
	for _, s := range b.subscriptions {
		select {
		case s.queue <- e:
		default:
			if lost := s.lost.Add(1); lost&(lost-1) == 0 { // at each doubling
				// The stalled handler may share its output with the log.
				go b.log.Warn("a handler is too slow, and is losing events", "handler", s.name, "lost", lost)
			}
		}
	}
}
