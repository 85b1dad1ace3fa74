package commander

import (
	"slices"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/plan"
	"voiced/store"
)

const (
	holdInterval = 400 * time.Millisecond
	holdDeadline = 5 * time.Second
)

// hold stops the named vehicles, or with none named every one that may be moving.
func (c *core) hold(named []string, text string) (result Result) {
	c.heldAt = c.now
	if slices.ContainsFunc(named, func(id string) bool { return c.units[id] == nil }) {
		named = nil
	}
	for _, u := range c.each() {
		held := slices.Contains(named, u.vehicle.ID) || len(named) == 0 && u.mayBeMoving()
		if u.vehicle.Watch {
			if held && len(named) > 0 {
				result.Refusals = append(result.Refusals, plan.Finding{Code: plan.Unsupported, Vehicle: u.vehicle.ID, Detail: plan.Watched})
			}
			continue
		}
		if held {
			u.rememberWork()
		}
		for _, o := range slices.Clone(u.orders) {
			if o.phase < released && o.step.Action != intent.Hold {
				o.withdraw(plan.Finding{Code: plan.Expired, Detail: plan.Held})
			}
		}
		if !held {
			continue
		}
		u.hold(text)
		if result.Sent = append(result.Sent, u.vehicle.ID); !c.linkUp(u.vehicle.ID) {
			result.Warnings = append(result.Warnings, plan.Finding{Code: plan.LinkDown, Vehicle: u.vehicle.ID, Advisory: true})
		}
	}
	result.Replaced = c.cancel("held")
	return result
}

// mayBeMoving is false only for a vehicle known to be parked, in its own failsafe, or flown by hand.
func (u *unit) mayBeMoving() bool {
	status := u.status()
	if !status.Fresh() {
		return true
	}
	const creepMPS = 0.3
	parked := status.State == fleet.Ground && len(u.rest) == 0 && (status.SpeedMPS == nil || *status.SpeedMPS < creepMPS) &&
		!slices.ContainsFunc(u.orders, func(o *order) bool { return o.step.Travels() })
	return !parked && !status.State.Overridden()
}

// rememberWork keeps what a hold interrupts, for resume. A second hold forgets nothing.
func (u *unit) rememberWork() {
	if u.leader != nil {
		u.interrupted = append([]plan.Step{u.leader.step}, u.rest...)
	}
}

func (u *unit) hold(text string) {
	u.endSequence(plan.Superseded, nil)
	o := u.newOrder(plan.Step{Action: intent.Hold}, origin{text: text})
	o.phase, o.deadline = queued, u.core.now.Add(holdDeadline)
	u.core.out.sends = append(u.core.out.sends, o)
}

func (o *order) repeatHold() {
	if c := o.unit.core; o.status == store.Sent && !o.superseded && c.now.Sub(o.checkedAt) >= holdInterval {
		o.checkedAt = c.now
		c.out.sends = append(c.out.sends, o)
	}
}
