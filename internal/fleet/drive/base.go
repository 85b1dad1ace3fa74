// Package drive holds what the protocols' drivers share: listening, and the rules for an order that takes several messages.
package drive

import (
	"log/slog"
	"sync"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/site"
)

const (
	complaintInterval = 10 * time.Second
	maxComplaints     = 10 // in one interval
	// A vehicle has stopped short of its target once it has stood for this long.
	settledAfter = 3 * time.Second
)

// Post is what a driver is given.
type Post struct {
	Vehicle   site.Vehicle
	Transport fleet.Transport
	Listener  fleet.Listener
	Log       *slog.Logger
}

// Base is embedded by a driver. Its handlers, timers and errands all run under one lock, so they need none of their own.
type Base struct {
	Post
	// Latest is the telemetry last reported.
	Latest fleet.Telemetry

	mu               sync.Mutex
	changed          *sync.Cond
	heardAt, movedAt time.Time
	errands          []*Errand
	stops            []func()
	closed           bool

	complained      map[string]bool
	complainedSince time.Time
}

// NewBase returns a base that listens to nothing yet.
func NewBase(post Post) *Base {
	b := &Base{Post: post, complained: map[string]bool{}}
	b.changed = sync.NewCond(&b.mu)
	return b
}

func (b *Base) locked(work func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.closed {
		work()
		b.changed.Broadcast()
	}
}

// Listen handles a topic's messages, and logs those that are refused.
func (b *Base) Listen(filter string, handle func(topic string, payload []byte) error) {
	b.stops = append(b.stops, b.Transport.Subscribe(filter, func(topic string, payload []byte) {
		b.locked(func() {
			if err := handle(topic, payload); err != nil {
				b.complain(topic, err)
			}
		})
	}))
}

// complain logs each fault once in an interval, because a vehicle repeats its faults many times a second.
func (b *Base) complain(topic string, err error) {
	if time.Since(b.complainedSince) > complaintInterval {
		clear(b.complained)
		b.complainedSince = time.Now()
	}
	if !b.complained[err.Error()] && len(b.complained) < maxComplaints {
		b.complained[err.Error()] = true
		b.Log.Warn("ignored a message", "from", topic, "error", err)
	}
}

// Every does upkeep at an interval. A watched vehicle gets none.
func (b *Base) Every(interval time.Duration, upkeep func()) {
	if b.Vehicle.Watch {
		return
	}
	stop := make(chan struct{})
	b.stops = append(b.stops, sync.OnceFunc(func() { close(stop) }))
	go func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-ticks:
				b.locked(upkeep)
			case <-stop:
				return
			}
		}
	}()
}

// Report passes telemetry on. A gap in it, a pilot or a failsafe stops whatever an errand had still to send.
func (b *Base) Report(t fleet.Telemetry) {
	overridden := t.State.Overridden() && t.State != b.Latest.State
	for _, e := range b.errands {
		e.watchLink()
		e.over = e.over || overridden && e.moves()
	}
	if b.Latest, b.heardAt = t, time.Now(); !t.State.Still() {
		b.movedAt = b.heardAt
	}
	b.Listener.Telemetry(b.Vehicle.ID, t)
}

// Fresh reports whether Latest can be relied on.
func (b *Base) Fresh() bool { return time.Since(b.heardAt) <= b.Latest.FreshFor() }

// Is reports whether the vehicle is known to be in a state.
func (b *Base) Is(state fleet.State) bool { return b.Fresh() && b.Latest.State == state }

// Busy reports whether an order is being followed.
func (b *Base) Busy() bool { return len(b.errands) > 0 }

// Close implements fleet.Driver. The vehicle carries on with what it has been sent.
func (b *Base) Close() {
	b.locked(func() { b.closed = true })
	for _, stop := range b.stops {
		stop()
	}
}
