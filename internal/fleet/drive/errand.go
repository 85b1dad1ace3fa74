package drive

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/intent"
)

const (
	pollInterval = 100 * time.Millisecond
	// acceptBy is when an order of several parts counts as accepted, if the vehicle has taken the first.
	acceptBy = fleet.OrderLife - 500*time.Millisecond
	// lateNews is how long after an order is overdue its end is still listened for.
	lateNews   = 5 * time.Minute
	maxErrands = 32
)

// Refusal is why an order was not carried out, in Chinese.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals that every protocol shares.
const (
	Unsupported Refusal = "不支持"
	InFailsafe  Refusal = "正处于失控保护"
	replaced    Refusal = "被新指令取代"
	cutOff      Refusal = "中途失去联系，后续动作没有发出"
	tooLate     Refusal = "应答太迟，后续动作没有发出"
)

// errOver ends an errand that there is nothing more to say about.
var errOver = errors.New("the order is no longer followed")

// Errand is one order, carried out in as many messages as its protocol needs. Once it is gagged it sends no more,
// and only listens for how the part already sent ends.
type Errand struct {
	fleet.Order
	base  *Base
	began time.Time
	// begun takes the fate of the first message.
	begun chan error
	again func() error
	gag   Refusal

	wrote, answered, accepted, over bool
}

// Start runs an order, and returns once its first message is written. run returns nil when the order is done.
func (b *Base) Start(order fleet.Order, run func(*Errand) error) error {
	b.mu.Lock()
	if i := slices.IndexFunc(b.errands, func(e *Errand) bool { return e.ID == order.ID }); i >= 0 {
		defer b.mu.Unlock()
		return b.errands[i].again()
	}
	e := &Errand{Order: order, base: b, began: time.Now(), begun: make(chan error, 1), again: func() error { return nil }}
	for i, older := range b.errands {
		if e.moves() && older.moves() {
			older.gag = replaced
		}
		older.over = older.over || len(b.errands)-i >= maxErrands
	}
	if b.errands = append(b.errands, e); order.Action == intent.Wait {
		run = (*Errand).idle
	}
	go func() { // takes over the lock, so that nothing can come between orders
		defer b.mu.Unlock()
		if b.closed {
			e.finish(fleet.ErrLinkDown)
		} else {
			e.finish(run(e))
		}
	}()
	return <-e.begun
}

func (e *Errand) moves() bool { return e.Action.Steers() }

func (e *Errand) idle() error {
	e.Accept()
	return e.Await(func() bool { return time.Since(e.began).Seconds() >= *e.Seconds })
}

func (e *Errand) begin(err error) {
	select {
	case e.begun <- err:
	default:
	}
}

func (e *Errand) reply(status fleet.Answer, reason string) {
	e.base.Listener.Reply(e.base.Vehicle.ID, fleet.Reply{ID: e.ID, Status: status, Reason: reason})
}

func (e *Errand) finish(err error) {
	switch {
	case errors.Is(err, errOver):
	case errors.Is(err, fleet.ErrLinkDown):
		e.begin(err)
	case err == nil:
		e.replaceOlder()
		e.reply(fleet.Done, "")
	case e.accepted:
		e.reply(fleet.Failed, err.Error())
	default:
		e.reply(fleet.Rejected, err.Error())
	}
	e.begin(nil)
	e.base.errands = slices.DeleteFunc(e.base.errands, func(other *Errand) bool { return other == e })
}

func (e *Errand) replaceOlder() {
	for _, older := range e.base.errands[:slices.Index(e.base.errands, e)] {
		older.over = older.over || e.moves() && older.moves()
	}
}

// Accept says that the vehicle has taken the order. If that is late, the operator has been told that its fate is unknown.
func (e *Errand) Accept() {
	if e.accepted {
		return
	}
	if e.accepted = true; time.Since(e.began) > fleet.OrderLife {
		e.gag = cmp.Or(e.gag, tooLate)
	}
	e.replaceOlder()
	e.reply(fleet.Accepted, "")
}

// Accepted reports whether the commander has been told so.
func (e *Errand) Accepted() bool { return e.accepted }

func (e *Errand) watchLink() {
	if e.Action != intent.Hold && time.Since(e.began) > fleet.OrderLife && !e.base.Fresh() {
		e.gag = cmp.Or(e.gag, cutOff)
	}
}

// Write sends one message, if the order may still do so. A message that may have left counts as sent.
func (e *Errand) Write(write func() error) error {
	e.watchLink()
	if age := time.Since(e.began); e.Action != intent.Hold && age > fleet.OrderLife && (!e.accepted || age > e.Within) {
		e.gag = cmp.Or(e.gag, tooLate)
	}
	if e.over {
		return errOver
	} else if e.gag != "" {
		return e.gag
	}
	switch err := write(); {
	case !errors.Is(err, fleet.ErrLinkDown):
		e.wrote = true
		return nil
	case e.wrote:
		e.gag = cutOff
		return cutOff
	default:
		return err
	}
}

// Persist sends a hold now, and again whenever the commander repeats it. A cut link does not end it.
func (e *Errand) Persist(write func() error) {
	e.again = func() error {
		if e.gag != "" {
			return nil
		}
		return write()
	}
	e.begin(e.again())
}

// Await waits for something that the vehicle does in its own time.
func (e *Errand) Await(happened func() bool) error {
	for b := e.base; ; {
		if e.watchLink(); e.over || b.closed || time.Since(e.began) > e.Within+lateNews {
			return errOver
		}
		if happened() {
			return nil
		}
		if e.answered && time.Since(e.began) > acceptBy {
			e.Accept()
		}
		e.begin(nil)
		timer := time.AfterFunc(pollInterval, func() { b.locked(func() {}) })
		b.changed.Wait()
		timer.Stop()
	}
}

// AwaitFor gives up quietly after a time.
func (e *Errand) AwaitFor(limit time.Duration, happened func() bool) error {
	since := time.Now()
	return e.Await(func() bool { return happened() || time.Since(since) > limit })
}

// Expect waits for the answer to a message. If none comes soon the order's fate is unknown, and nothing more is sent.
func (e *Errand) Expect(answered func() bool) error {
	if err := e.AwaitFor(fleet.OrderLife, answered); err != nil {
		return err
	}
	if !answered() {
		if e.gag = cmp.Or(e.gag, tooLate); e.accepted {
			e.reply(fleet.Unanswered, "")
		}
		e.answered = false
		if err := e.Await(answered); err != nil {
			return err
		}
	}
	e.answered = true
	return nil
}

// Reached returns a test of whether a drone has, from now on, been seen hovering at a target.
func (e *Errand) Reached(target fleet.Pose) func() bool {
	const closeM, closeHeightM = 2, 1
	b, since := e.base, time.Now()
	return func() bool {
		across, up := b.Latest.Distance(target.Point), math.Abs(b.Latest.HeightM-target.HeightM)
		settled := min(b.heardAt.Sub(since), b.heardAt.Sub(b.movedAt)) > settledAfter
		return b.Is(fleet.Hover) && b.heardAt.After(since) &&
			(across <= closeM && up <= closeHeightM || settled && across <= fleet.ArrivedM && up <= fleet.ArrivedHeightM)
	}
}

// Target is where a take-off or a goto ends.
func (e *Errand) Target() fleet.Pose {
	target := e.base.Latest.Pose
	if e.Lat != nil && e.Lon != nil {
		target.Lat, target.Lon = *e.Lat, *e.Lon
	}
	target.HeightM = *cmp.Or(e.HeightM, &target.HeightM)
	return target
}
