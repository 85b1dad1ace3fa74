package commander

import (
	"math"
	"slices"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/plan"
	"voiced/store"
)

const (
	replyDeadline = fleet.OrderLife + time.Second
	// settleDeadline is how long telemetry has to bear out a reply of done.
	settleDeadline = 5 * time.Second
)

// order is one step on its way to a vehicle, followed to its end. Its dispatch is in dispatch.go.
type order struct {
	unit   *unit
	id     string
	step   plan.Step
	origin origin
	status store.Status
	dispatch

	answered bool
	// claimsDone is set once the vehicle says that it has finished.
	claimsDone bool
	// superseded is set once a newer order for the same vehicle has been written.
	superseded bool
	deadline   time.Time
}

func (o *order) moves() bool { return o.step.Action.Steers() }

// allowance is how long the order may take before it is overdue.
func (o *order) allowance() time.Duration { return 2*o.step.Duration() + o.unit.vehicle.Slack() }

func (o *order) lost() bool { return o.status == store.Unknown }

func (o *order) report(kind plan.Kind, cause plan.Cause, reason string) {
	o.unit.core.report(plan.Report{Kind: kind, Vehicles: []string{o.unit.vehicle.ID}, Step: o.step, Cause: cause, Reason: reason})
}

func (o *order) become(status store.Status, reason string) {
	u, c := o.unit, o.unit.core
	o.status = status
	c.out.writes = append(c.out.writes, write{entry: store.Entry{ID: o.id}, change: &store.Change{Time: c.now, Status: status, Reason: reason}})
	if status.Settled() {
		u.orders = slices.DeleteFunc(u.orders, func(other *order) bool { return other == o })
	}
	switch {
	case u.leader != o, status == store.Accepted:
	case status == store.Done:
		u.advance()
	default:
		u.endSequence("", nil)
	}
}

func (o *order) answer(r fleet.Reply) {
	if o.phase < released {
		return
	}
	if r.Status == fleet.Unanswered {
		o.giveUp(plan.NoReply)
		return
	}
	first := !o.answered
	o.answered = true
	switch r.Status {
	case fleet.Rejected:
		o.refusedByVehicle(store.Rejected, plan.Rejected, r.Reason)
		for _, older := range o.unit.orders {
			older.superseded = false
		}
		return
	case fleet.Failed:
		o.refusedByVehicle(store.Failed, plan.Failed, r.Reason)
		return
	case fleet.Accepted:
		if !first {
			return
		}
		o.accept()
	default:
		if first {
			o.become(store.Accepted, "")
		}
		if !o.claimsDone && o.step.Action != intent.Hold {
			o.deadline = o.unit.core.now.Add(settleDeadline)
		}
		o.claimsDone = true
	}
	for _, older := range o.unit.before(o) {
		if o.moves() && older.moves() {
			older.become(store.Cancelled, string(plan.Superseded))
		}
	}
	o.corroborate()
}

func (o *order) accept() {
	if o.step.Action != intent.Hold {
		o.deadline = o.unit.core.now.Add(o.allowance())
		// Later steps and quick ones are reported only when they end, unless their fate had been given as unknown.
		if o.awaited && o.step.Travels() || o.lost() {
			o.report(plan.Accepted, "", "")
		}
	}
	o.become(store.Accepted, "")
}

func (o *order) refusedByVehicle(status store.Status, kind plan.Kind, reason string) {
	switch {
	case o.superseded && status == store.Failed:
		o.become(store.Cancelled, string(plan.Superseded))
		return
	case o.step.Action == intent.Hold:
		kind = plan.NotStopped
	}
	o.report(kind, "", reason)
	o.become(status, reason)
}

// corroborate ends the order once both the vehicle's reply and its telemetry say that it is done.
func (o *order) corroborate() {
	if o.status.Settled() || !o.claimsDone && (o.step.Action != intent.Hold || !o.answered) || !o.borneOut() {
		return
	}
	if o.step.Action == intent.SetSpeed && o.step.SpeedMPS != nil {
		o.unit.cruiseMPS = min(*o.step.SpeedMPS, o.unit.vehicle.SpeedMPS)
	}
	// The legs of a search are not each announced, unless one had been given as unknown.
	if o.unit.core.noteSearch(o.step, true); o.step.Leg == nil || o.step.Leg.Last || o.lost() {
		o.report(plan.Done, "", "")
	}
	o.become(store.Done, "")
}

func (o *order) borneOut() bool {
	if !o.step.Travels() && o.step.Action != intent.Hold {
		return true
	}
	t, target := o.unit.status(), o.step.To
	if !t.Fresh() || !t.State.Still() || !o.unit.heardAt.After(o.writtenAt) {
		return false
	}
	switch o.step.Action {
	case intent.Hold:
		return true
	case intent.Land:
		return t.State == fleet.Ground
	case intent.Return:
		return t.Home == nil || t.Distance(*t.Home) <= arrivedM
	default:
		// A short step must be seen to have been made, not merely to have started near its end.
		nearM := min(arrivedM, max(o.step.LengthM()/2, driftM))
		atHeight := !o.unit.vehicle.Flies() || t.State == fleet.Hover && math.Abs(t.HeightM-target.HeightM) <= arrivedHeightM
		return atHeight && (!target.Valid() || t.Distance(target.Point) <= nearM)
	}
}

// override ends the order because a pilot or a failsafe has taken the vehicle.
func (o *order) override(cause plan.Cause) {
	switch {
	case !o.moves() || o.step.Action.IsRecovery() && o.phase < released:
	case o.phase < released && o.step.Action != intent.Hold:
		o.withdraw(plan.Finding{Code: plan.State, Detail: plan.Detail(o.unit.telemetry.State)})
	default:
		o.report(plan.Failed, cause, "")
		o.become(store.Failed, string(cause))
	}
}

func (o *order) giveUp(cause plan.Cause) {
	if o.lost() {
		return
	}
	kind := plan.Unknown
	if o.step.Action == intent.Hold {
		kind = plan.NotStopped
	}
	if !o.superseded {
		o.report(kind, cause, "")
	}
	o.become(store.Unknown, string(cause))
}

func (o *order) tick() {
	c, status := o.unit.core, o.unit.status()
	due := !c.now.Before(o.deadline)
	switch {
	case o.lost() || o.status.Settled():
	case o.step.Action == intent.Hold && !due:
		o.repeatHold()
	case o.step.Action != intent.Hold && o.phase < released:
		o.tickDispatch()
	case due && !o.answered:
		o.giveUp(plan.NoReply)
		c.out.abandon = append(c.out.abandon, o.unit.vehicle.ID)
	case due && (o.claimsDone || o.step.Action == intent.Hold):
		o.giveUp(plan.Mismatch)
	case due:
		o.giveUp(plan.Overdue)
	case o.answered && status.Age > settleDeadline && c.now.Sub(o.writtenAt) > settleDeadline:
		o.giveUp(plan.LinkLost)
	}
}
