// Package event carries news to handlers that the rest of voiced knows nothing of.
//
// Each subscriber gets events in the order published, on its own goroutine. Publishing never waits:
// a subscriber that falls behind loses its own events, and one that fails or panics loses that event. Both are counted.
package event

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"voiced/internal/alarm"
	"voiced/internal/intent"
	"voiced/internal/ledger"
	"voiced/internal/plan"
	"voiced/internal/site"
)

const queueSize = 256

// Event is something that voiced has said, with its occasion.
type Event struct {
	Time time.Time
	Text string
	// Parts are the phrases that make up Text.
	Parts []string
	// Optional is set when nothing has spoken the text, and a handler may.
	Optional bool
	// Heard is the utterance that the text replies to, if there was one, and Spoken is false if that was typed.
	Heard  *intent.Meaning
	Spoken bool
	// These are what the text tells of, where they apply.
	Report   *plan.Report
	Alarm    *alarm.Alarm
	Records  ledger.Book
	Change   *site.Change
	Refusals []plan.Finding
	// Sent lists the vehicles to which something went out.
	Sent []string
	// Proposal is the id of ReadBack, the proposal that the text reads back. Confirmed is that of one just confirmed.
	Proposal, Confirmed string
	ReadBack            *plan.Proposal
	// Refused are the plans that Refusals are about.
	Refused []plan.Plan
	// View is the one that a console should turn to.
	View string

	// Turn is the id of the turn, and Took the time from having all of the utterance to having its reply.
	Turn string
	Took time.Duration
	// Audio is what the recogniser was given. It must not be changed.
	Audio []float32
}

// Handler does something with an event. If it fails, the event is lost to it.
type Handler func(Event) error

// Subscription is one handler's queue.
type Subscription struct {
	name     string
	priority int
	queue    chan Event
	lost     atomic.Uint64
	pending  atomic.Int64
}

// Lost counts the events that the handler missed, failed or panicked on.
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
func (b *Bus) Subscribe(ctx context.Context, name string, priority int, handle Handler) *Subscription {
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
				s.pending.Add(-1)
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

func (b *Bus) deliver(s *Subscription, handle Handler, e Event) {
	defer func() {
		if cause := recover(); cause != nil {
			b.log.Error("a handler panicked", "handler", s.name, "cause", cause, "lost", s.lost.Add(1))
		}
	}()
	if err := handle(e); err != nil {
		if lost := s.lost.Add(1); isRound(lost) {
			b.log.Error("a handler failed", "handler", s.name, "error", err, "lost", lost)
		}
	}
}

// isRound thins out the log: it is true at each doubling.
func isRound(count uint64) bool { return count&(count-1) == 0 }

// Drain waits, for no longer than limit, until every handler has caught up.
func (b *Bus) Drain(limit time.Duration) {
	behind := func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		return slices.ContainsFunc(b.subscriptions, func(s *Subscription) bool { return s.pending.Load() > 0 })
	}
	for end := time.Now().Add(limit); behind() && time.Now().Before(end); {
		time.Sleep(5 * time.Millisecond)
	}
}

// Publish offers an event to every subscriber.
func (b *Bus) Publish(e Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	e.Time = time.Now()
	for _, s := range b.subscriptions {
		select {
		case s.queue <- e:
			s.pending.Add(1)
		default:
			if lost := s.lost.Add(1); isRound(lost) {
				// The stalled handler may share its output with the log.
				go b.log.Warn("a handler is too slow, and is losing events", "handler", s.name, "lost", lost)
			}
		}
	}
}
