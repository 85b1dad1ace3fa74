package commander

import (
	"errors"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/plan"
	"voiced/store"
)

const (
	// journalDeadline is how long a write may take before it counts as failed.
	journalDeadline = 1500 * time.Millisecond
	// sendDeadline is how old its checks may be when an order is written to the link.
	sendDeadline = 2500 * time.Millisecond
)

type phase int

const (
	journalling phase = iota
	queued
	released
)

// dispatch is an order's way from its checks to the link.
type dispatch struct {
	phase     phase
	checkedAt time.Time
	writtenAt time.Time
	// awaited is set when a caller waits on gone, and will itself tell the operator what is in findings.
	awaited  bool
	gone     chan struct{}
	findings []plan.Finding
}

func (u *unit) newOrder(step plan.Step, from origin) *order {
	c := u.core
	o := &order{unit: u, id: c.newID(), step: step, origin: from, status: store.Sent, dispatch: dispatch{checkedAt: c.now, gone: make(chan struct{})}}
	u.follow(o)
	action, values := wireForm(u.vehicle, step)
	c.record(store.Entry{
		Type: store.CommandEntry, ID: o.id, Vehicle: u.vehicle.ID, Action: string(action), Status: store.Sent,
		Proposal: from.proposal, Text: from.text, ConfirmedBy: from.confirmedBy,
	}, plan.DetailsOf(step, values))
	return o
}

// issue journals an order, which is sent once that is done.
func (u *unit) issue(step plan.Step, from origin) *order {
	u.core.noteSearch(step, false)
	o := u.newOrder(step, from)
	u.core.out.writes[len(u.core.out.writes)-1].gate = o
	return o
}

func (o *order) journalled(written bool) {
	if o.phase != journalling || o.status.Settled() {
		return
	}
	if !written {
		if !o.step.Action.IsRecovery() {
			o.withdraw(plan.Finding{Code: plan.Journal})
			return
		}
		o.findings = append(o.findings, plan.Finding{Code: plan.Journal, Vehicle: o.unit.vehicle.ID, Advisory: true})
	}
	o.phase = queued
	o.unit.core.out.sends = append(o.unit.core.out.sends, o)
}

func (o *order) tickDispatch() {
	switch age := o.unit.core.now.Sub(o.checkedAt); {
	case age > sendDeadline:
		o.withdraw(plan.Finding{Code: plan.Expired, Detail: plan.Late})
	case age > journalDeadline:
		o.journalled(false)
	}
}

// release is the last test before an order is written. Only the vehicle's sender calls it.
func (o *order) release() (wire fleet.Order, mayGo bool) {
	u, now := o.unit, o.unit.core.now
	isHold := o.step.Action == intent.Hold
	if !isHold && o.phase == queued && !o.status.Settled() && now.Sub(o.checkedAt) > sendDeadline {
		o.withdraw(plan.Finding{Code: plan.Expired, Detail: plan.Late})
	}
	if o.status != store.Sent || isHold && o.superseded || !isHold && o.phase != queued {
		return wire, false
	}
	if o.phase != released {
		o.phase, o.writtenAt = released, now
	}
	for _, older := range u.before(o) {
		older.superseded = older.superseded || o.moves() && older.moves()
	}
	wire = fleet.Order{ID: o.id, Vehicle: u.vehicle.ID, IssuedAt: u.clock(), Within: o.allowance()}
	wire.Lifts = u.vehicle.Flies() && o.step.Before == fleet.Ground
	wire.CruiseM, wire.ReturnM, wire.CruiseMPS = o.step.CruiseM(), o.step.ReturnM, min(o.step.CruiseMPS, u.core.site.Limits.MaxSpeedMPS)
	wire.Action, wire.Values = wireForm(u.vehicle, o.step)
	if !isHold {
		o.deadline, wire.ExpiresAt = now.Add(replyDeadline), wire.IssuedAt.Add(fleet.OrderLife)
	}
	return wire, true
}

// written takes the link's result. After any error but a closed link the order may have left, so it is still followed.
func (o *order) written(err error) {
	switch {
	case o.step.Action == intent.Hold:
	case errors.Is(err, fleet.ErrLinkDown) && !o.answered && !o.status.Settled():
		for _, older := range o.unit.before(o) {
			older.superseded = false
		}
		o.withdraw(plan.Finding{Code: plan.LinkDown})
	default:
		o.leave()
	}
}

// withdraw ends an order that has not left the box.
func (o *order) withdraw(why plan.Finding) {
	why.Vehicle = o.unit.vehicle.ID
	o.findings = append(o.findings, why)
	if o.unit.leader == o {
		o.unit.leader, o.unit.rest = nil, nil
	}
	if !o.awaited {
		o.unit.core.report(plan.Report{Kind: plan.SequenceEnded, Vehicles: []string{why.Vehicle}, Findings: []plan.Finding{why}})
	}
	o.become(store.Cancelled, "not sent: "+string(why.Code))
	o.leave()
}

func (o *order) leave() {
	select {
	case <-o.gone:
	default:
		close(o.gone)
		if !o.awaited && o.status != store.Cancelled && len(o.findings) > 0 {
			o.unit.core.report(plan.Report{Kind: plan.Unrecorded})
		}
	}
}
