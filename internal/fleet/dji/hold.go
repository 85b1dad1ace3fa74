package dji

import (
	"errors"
	"slices"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
)

// stop sends what ends each thing that the aircraft may be doing. There is no one method for hovering.
func (d *driver) stop() (calls []*call, err error) {
	a := &d.aircraft
	send := func(c *call, sendErr error) { calls, err = append(calls, c), errors.Join(err, sendErr) }
	// A failsafe is announced before the OSD shows it, and both of these would cancel it.
	if a.cause.Within(osdLife) == nil || a.cause.Value != fleet.Failsafe {
		if d.drc.open() {
			send(d.sendDRC("drone_emergency_stop", object{}))
		}
		if a.in(modeReturning, modeLanding) || time.Since(d.calledInAt) < osdLife || !d.Fresh() && !d.calledInAt.IsZero() && !d.flying() {
			send(d.service("return_home_cancel", object{}))
		}
	}
	if a.in(modeWayline) && d.isDock() {
		send(d.service("flighttask_pause", object{}))
	}
	if d.flying() || len(calls) == 0 || !a.in(modeReturning, modeLanding, modeWayline) {
		send(d.service("fly_to_point_stop", object{}))
	}
	return calls, err
}

func (d *driver) hold(e *drive.Errand) error {
	if d.Is(fleet.Failsafe) {
		return drive.InFailsafe
	}
	if d.flying() && d.flight.mayBePreparing() {
		d.heldTakeoff = d.flight
	}
	var rounds [][]*call
	e.Persist(func() error {
		calls, err := d.stop()
		rounds = append(rounds, calls)
		return err
	})
	since, refused := time.Now(), -1
	obeyed := func() bool { return slices.ContainsFunc(slices.Concat(rounds...), (*call).succeeded) }
	err := e.Await(func() bool {
		refused = slices.IndexFunc(rounds, func(calls []*call) bool {
			return !slices.ContainsFunc(calls, func(c *call) bool { return !c.answered() })
		})
		return obeyed() || refused >= 0
	})
	switch {
	case err != nil:
		return err
	case d.heldTakeoff != nil && d.Is(fleet.Ground) && d.heldTakeoff.mayBePreparing():
		return drive.Refusal("起飞已在准备，离地后会再叫住")
	case obeyed():
		return nil
	}
	// With nothing to stop, every method is refused. The next OSD shows whether that was why.
	e.Persist(func() error { return nil })
	idle := func() bool {
		return d.aircraft.reportedAt.After(since) && d.aircraft.idleInAir() && d.Is(fleet.Hover) || d.Is(fleet.Ground)
	}
	if err := e.AwaitFor(osdInterval*3/2, idle); err != nil || idle() {
		return err
	}
	return refusal(*rounds[refused][0].result)
}

// mayBePreparing has a time limit, so that a take-off whose end was lost is not confused with someone else's.
func (c *call) mayBePreparing() bool {
	return c.method == "takeoff_to_point" && !c.ended() && time.Since(c.sentAt) < 5*time.Minute
}

// stopHeldTakeoff repeats a hold while a take-off goes on regardless. DJI does not say that any method ends one in preparation.
func (d *driver) stopHeldTakeoff() {
	switch {
	case d.heldTakeoff == nil || d.Is(fleet.Ground):
	case !d.heldTakeoff.mayBePreparing() || d.Latest.State.Overridden() || !d.aircraft.in(modeTakeoff, modeCommanded):
		d.heldTakeoff = nil
	default:
		_, _ = d.stop() // sent again at the next OSD if lost
	}
}
