package commander

import (
	"slices"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/plan"
	"voiced/internal/site"
)

// maxOpenOrders bounds how many orders of one vehicle can still be corrected by a late reply.
const maxOpenOrders = 32

// origin is where a plan came from, for the journal.
type origin struct{ proposal, text, confirmedBy string }

// unit is the machine for one vehicle.
type unit struct {
	core    *core
	vehicle site.Vehicle

	telemetry fleet.Telemetry
	heardAt   time.Time
	// cruiseMPS is the speed last set, or zero.
	cruiseMPS float64

	// orders are the unsettled ones, oldest first.
	orders []*order
	// leader is the order that rest waits for.
	leader *order
	rest   []plan.Step
	// interrupted is the work that the last hold stopped.
	interrupted []plan.Step
	last        plan.Report
}

func (u *unit) status() plan.Status {
	status := plan.Status{Telemetry: u.telemetry, Age: u.core.now.Sub(u.heardAt), LinkUp: u.core.linkUp(u.vehicle.ID)}
	for _, o := range u.orders {
		// Once its fate is unknown, an order claims its path only while the vehicle may be following it.
		atRest := status.State == "" || status.State.Still() && (status.Fresh() || u.heardAt.After(o.deadline))
		if o.moves() && o.step.Action != intent.Hold && (!o.lost() || !atRest) {
			step := o.step
			if u.telemetry.Valid() {
				step.From = u.telemetry.Pose
			}
			status.Route = append(status.Route, step)
		}
	}
	status.Route = append(status.Route, u.rest...)
	return status
}

func (u *unit) hear(t fleet.Telemetry) {
	// A clock that stands still is a bridge repeating the last thing it heard.
	if t.Clock.IsZero() || !t.Clock.Equal(u.telemetry.Clock) {
		u.heardAt = u.core.now
	}
	overridden := t.State.Overridden() && t.State != u.telemetry.State
	if u.telemetry = t; overridden {
		cause := plan.Failsafe
		if t.State == fleet.Manual {
			cause = plan.Pilot
		}
		u.interrupted = nil
		for _, o := range slices.Clone(u.orders) {
			o.override(cause)
		}
		u.endSequence(cause, nil)
	}
	for _, o := range slices.Clone(u.orders) {
		o.corroborate()
	}
}

// clock is the time by the vehicle's own clock, or the box's if it reports none.
func (u *unit) clock() time.Time {
	if u.telemetry.Clock.IsZero() {
		return u.core.now
	}
	return u.telemetry.Clock.Add(u.core.now.Sub(u.heardAt))
}

func (u *unit) tick() {
	if len(u.rest) > 0 {
		if status := u.status(); !status.LinkUp || !status.Fresh() {
			u.endSequence(plan.LinkLost, nil)
		}
	}
	for _, o := range slices.Clone(u.orders) {
		o.tick()
	}
}

// begin starts a plan that has just been checked.
func (u *unit) begin(p plan.Plan, from origin) *order {
	if p.Only(intent.Action.IsCamera) && len(u.rest) > 0 && len(p.Steps) == 1 {
		return u.issue(p.Steps[0], from) // a photo does not disturb a sequence
	}
	u.endSequence(plan.Superseded, nil)
	if slices.ContainsFunc(p.Steps, plan.Step.Travels) {
		u.interrupted = nil
	}
	u.rest = p.Steps[1:]
	u.leader = u.issue(p.Steps[0], from)
	return u.leader
}

// advance sends the next step, if every check still holds for all that remains.
func (u *unit) advance() {
	from, remaining := u.leader.origin, plan.Plan{Vehicle: u.vehicle, Steps: u.rest}
	if u.leader = nil; len(u.rest) == 0 {
		return
	}
	world := u.core.world()
	own := world.Vehicles[u.vehicle.ID]
	own.Route = own.Route[:len(own.Route)-len(u.rest)]
	world.Vehicles[u.vehicle.ID] = own
	plans, findings := u.core.recheck(world, []plan.Plan{remaining})
	if refusals, _ := splitFindings(findings); len(refusals) > 0 {
		u.core.recordRefusal(from.text, refusals)
		u.endSequence("", refusals)
		return
	}
	u.rest = plans[0].Steps[1:]
	u.leader = u.issue(plans[0].Steps[0], from)
}

// endSequence drops the steps not yet sent, aloud and for good.
func (u *unit) endSequence(cause plan.Cause, findings []plan.Finding) {
	if len(u.rest) > 0 {
		next := plan.Step{Leg: u.rest[0].Leg}
		u.core.report(plan.Report{Kind: plan.SequenceEnded, Vehicles: []string{u.vehicle.ID}, Step: next, Cause: cause, Findings: findings})
	}
	u.leader, u.rest = nil, nil
}

func (u *unit) follow(o *order) {
	if len(u.orders) >= maxOpenOrders {
		oldest := max(0, slices.IndexFunc(u.orders, (*order).lost))
		u.orders[oldest].giveUp(plan.Superseded)
		u.orders = slices.Delete(u.orders, oldest, oldest+1)
	}
	u.orders = append(u.orders, o)
}

// before lists the unsettled orders that are older than o.
func (u *unit) before(o *order) []*order {
	return slices.Clone(u.orders[:max(0, slices.Index(u.orders, o))])
}
