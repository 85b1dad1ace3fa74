// Package aggregator gathers operations spoken close together into one batch.
// It does no I/O and reads no clock: every call takes the time, and Deadline says when to call Tick.
package aggregator

import (
	"fmt"
	"time"
)

// Priority says how long an operation may wait.
type Priority int

// Only deferred operations are gathered. The others flush what is waiting, then go alone.
const (
	Deferred Priority = iota
	Normal
	Immediate
)

// State is what the aggregator is doing.
type State string

// The states, in the order in which a batch passes through them.
const (
	Idle       State = "idle"
	Collecting State = "collecting"
	Waiting    State = "waiting"
	Executing  State = "executing"
)

// DefaultCapacity and MaxCapacity bound the size of a batch.
const (
	DefaultCapacity = 10
	MaxCapacity     = 100
)

const (
	window        = 1500 * time.Millisecond
	silenceNeeded = time.Second
	silenceBuffer = 300 * time.Millisecond
	longestWait   = 3 * time.Second
	stuckAfter    = 5 * time.Second
)

// Operation is one thing to do. Operations of the same Kind can share a batch.
type Operation[T any] struct {
	Kind     string
	Priority Priority
	Value    T
}

// Aggregator is the state machine. It is not for concurrent use.
//
// Each call returns the batches that became due, in order. The caller executes them and then calls Finish.
type Aggregator[T any] struct {
	// OnState, if set, is told of every change of state.
	OnState func(State)

	capacity   int
	state      State
	queue      []Operation[T]
	firstAt    time.Time
	handedAt   time.Time
	speaking   bool
	quietSince time.Time
}

// New returns an idle aggregator with the default capacity.
func New[T any]() *Aggregator[T] { return &Aggregator[T]{capacity: DefaultCapacity, state: Idle} }

// State is the current state.
func (a *Aggregator[T]) State() State { return a.state }

// SetCapacity takes effect at once, which may make the queue due.
func (a *Aggregator[T]) SetCapacity(capacity int, now time.Time) ([][]Operation[T], error) {
	if capacity < 1 || capacity > MaxCapacity {
		return nil, fmt.Errorf("capacity %d is outside 1 to %d", capacity, MaxCapacity)
	}
	if a.capacity = capacity; len(a.queue) >= capacity {
		return a.Flush(now), nil
	}
	return nil, nil
}

// Add takes an operation.
func (a *Aggregator[T]) Add(op Operation[T], now time.Time) (due [][]Operation[T]) {
	if len(a.queue) > 0 && (op.Priority != Deferred || op.Kind != a.queue[0].Kind) {
		due = a.Flush(now)
	}
	if op.Priority != Deferred {
		a.handOver(now)
		return append(due, []Operation[T]{op})
	}
	if a.queue = append(a.queue, op); len(a.queue) == 1 {
		a.firstAt = now
		if a.state == Idle {
			a.startWaiting()
		}
	}
	if len(a.queue) >= a.capacity {
		due = append(due, a.Flush(now)...)
	}
	return due
}

// Flush makes whatever is queued due, as the end of a turn does.
func (a *Aggregator[T]) Flush(now time.Time) [][]Operation[T] {
	if len(a.queue) == 0 {
		return nil
	}
	batch := a.queue
	a.queue = nil
	a.handOver(now)
	return [][]Operation[T]{batch}
}

// Discard drops the queue if it is of the given kind, and returns what it dropped.
func (a *Aggregator[T]) Discard(kind string) []Operation[T] {
	if len(a.queue) == 0 || a.queue[0].Kind != kind {
		return nil
	}
	dropped := a.queue
	if a.queue = nil; a.state == Waiting {
		a.enter(Idle)
	}
	return dropped
}

// Finish says that the batches handed over have been executed, well or badly. A failed batch is not tried again.
func (a *Aggregator[T]) Finish() {
	if a.state != Executing {
		return
	}
	if a.enter(Idle); len(a.queue) > 0 {
		a.startWaiting()
	}
}

// SpeechStarted keeps the batch open for what is being said, though never beyond 3 s.
// Without this and SpeechEnded, only the 1.5 s window applies.
func (a *Aggregator[T]) SpeechStarted() { a.speaking = true }

// SpeechEnded gives the moment at which the sound stopped, which is earlier than its text arrives.
func (a *Aggregator[T]) SpeechEnded(at time.Time) { a.speaking, a.quietSince = false, at }

// Deadline is when Tick next has something to do.
func (a *Aggregator[T]) Deadline() (deadline time.Time, set bool) {
	switch {
	case a.state == Executing:
		return a.handedAt.Add(stuckAfter), true
	case len(a.queue) == 0:
		return time.Time{}, false
	case a.speaking:
		return a.firstAt.Add(longestWait), true
	}
	deadline = a.firstAt.Add(window)
	// A silence that had already run its course belongs to earlier speech.
	if quiet := a.quietSince.Add(silenceNeeded + silenceBuffer); quiet.Before(deadline) && a.firstAt.Sub(a.quietSince) < longestWait {
		deadline = quiet
	}
	return deadline, true
}

// Tick runs the timers. Stuck reports that Finish did not come within 5 s, and that the state was reset without it.
func (a *Aggregator[T]) Tick(now time.Time) (due [][]Operation[T], stuck bool) {
	if deadline, set := a.Deadline(); !set || now.Before(deadline) {
		return nil, false
	}
	if a.state == Executing {
		a.Finish()
		return nil, true
	}
	return a.Flush(now), false
}

func (a *Aggregator[T]) startWaiting() {
	a.enter(Collecting)
	a.enter(Waiting)
}

func (a *Aggregator[T]) handOver(now time.Time) {
	a.handedAt = now
	a.enter(Executing)
}

func (a *Aggregator[T]) enter(state State) {
	if state != a.state && a.OnState != nil {
		a.OnState(state)
	}
	a.state = state
}
