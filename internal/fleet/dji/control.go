package dji

import (
	"cmp"
	"math"
	"slices"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
)

// The aircraft's mode_code.
const (
	modeStandby, modePreparing, modeReady, modeManual, modeTakeoff, modeWayline = 0, 1, 2, 3, 4, 5
	modeAvoiding, modeReturning, modeLanding, modeForced, modeThreeBlade        = 8, 9, 10, 11, 12
	modeUpgrading, modeNotConnected, modeSticks, modeCommanded                  = 13, 14, 16, 17
)

const (
	hoverMPS, levelMPS, byHandMPS = 1, 0.5, 2
	// An aircraft brakes within this, after a flight of its own ends.
	brakingTime = 8 * time.Second
	// takeoverLasts is how long a pilot who has taken the aircraft back counts as flying it, even if it hovers.
	takeoverLasts  = 10 * time.Second
	handController = "B"
)

// control is who is flying the aircraft. DJI's manual mode is also how it hovers between commands, so no one field says.
type control struct {
	// cause is Failsafe, Manual or Returning: who began the return or landing under way.
	cause                    drive.Reading[fleet.State]
	takenOverAt, automaticAt time.Time
	reportedAt               time.Time
	// another is set when the dock has some other aircraft.
	another bool
}

// noteReason takes mode_code_reason. Those that only mark a stage of a landing leave its cause alone.
func (c *control) noteReason(reason *int) {
	const pilotsButton, app, sdk = 4, 5, 7
	switch {
	case reason == nil:
	case slices.Contains([]int{1, 2, 3, 6, 8, 15, 16, 17, 19, 22, 23}, *reason): // battery, link, traffic, hardware and the like
		c.cause.Take(new(fleet.Failsafe))
	case *reason == pilotsButton:
		c.cause.Take(new(fleet.Manual))
	case *reason == app || *reason == sdk:
		c.cause.Take(new(fleet.Returning))
	}
}

func (d *driver) noteAuthority(authorised *bool) {
	switch {
	case authorised == nil:
	case *authorised:
		d.aircraft.takenOverAt = time.Time{}
	case d.gateway.authorised.Value:
		d.aircraft.takenOverAt = time.Now()
	}
	d.gateway.authorised.Take(authorised)
}

func (a *aircraft) in(modes ...int) bool { return slices.Contains(modes, a.mode.Value) }

func (a *aircraft) idleInAir() bool { return a.in(modeManual, modeSticks) }

func (d *driver) state() fleet.State {
	a := &d.aircraft
	speed, climb := a.speedMPS.Value, math.Abs(a.climbMPS.Value)
	if !a.idleInAir() {
		a.automaticAt = time.Now()
	}
	if !a.in(modeReturning, modeLanding) && a.cause.Within(osdLife) == nil {
		a.cause = drive.Reading[fleet.State]{}
	}
	switch {
	case a.in(modeStandby, modePreparing, modeReady, modeUpgrading):
		return fleet.Ground
	case a.in(modeAvoiding, modeForced, modeThreeBlade):
		return fleet.Failsafe
	case a.in(modeReturning, modeLanding):
		// With no cause known it may be a failsafe, so that only a hold that names the aircraft interrupts it.
		cause := cmp.Or(a.cause.Value, fleet.Manual)
		if cause == fleet.Returning && a.in(modeLanding) {
			return fleet.Landing
		}
		return cause
	case d.isDock() && a.controlSource.Value == handController, time.Since(a.takenOverAt) < takeoverLasts,
		a.idleInAir() && max(speed, climb) > byHandMPS && time.Since(a.automaticAt) > brakingTime:
		return fleet.Manual
	case a.in(modeTakeoff), speed > hoverMPS, climb > levelMPS, a.speedMPS.Within(osdLife) == nil:
		return fleet.Moving
	}
	return fleet.Hover
}

func (d *driver) hearEvent(m message) error {
	var o struct {
		outcome
		Status   string
		FlyToID  string `json:"fly_to_id"`
		FlightID string `json:"flight_id"`
		Reason   *int
	}
	if !slices.Contains([]string{"fly_to_point_progress", "takeoff_to_point_progress", "joystick_invalid_notify", "cloud_control_auth_notify"}, m.Method) {
		return nil
	}
	if err := drive.DecodeJSON(m.Data, &o); err != nil {
		return err
	}
	const nearZone, takenOver = 3, 4
	switch flight := d.calls[cmp.Or(o.FlyToID, o.FlightID)]; {
	case m.Method == "cloud_control_auth_notify":
		if o.Output.Status == "ok" {
			d.noteAuthority(new(true))
		}
	case m.Method == "joystick_invalid_notify" && o.Reason != nil:
		if *o.Reason == takenOver {
			d.aircraft.takenOverAt = time.Now()
		} else if *o.Reason < nearZone {
			d.aircraft.cause.Take(new(fleet.Failsafe))
		}
	case flight != nil:
		if !flight.ended() {
			flight.status, flight.result = o.Status, o.Result
		}
		if m.NeedReply == 1 { // the other platform answers for its own flights
			return d.PublishJSON(d.topic("events_reply"), object{
				"tid": m.TID, "bid": m.BID, "timestamp": time.Now().UnixMilli(), "method": m.Method, "data": object{"result": 0},
			})
		}
	}
	return nil
}

// The ends of a flight.
const arrived, failed, cancelled, finished = "wayline_ok", "wayline_failed", "wayline_cancel", "task_finish"

func (c *call) ended() bool {
	return slices.Contains([]string{arrived, failed, cancelled, finished}, c.status)
}
