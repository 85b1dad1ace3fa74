package dji

import (
	"cmp"
	"errors"
	"math"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
	"voiced/internal/intent"
	"voiced/internal/site"
)

const (
	presetHeight, returnWhenLost, usualActionWhenLost = 1, 2, 1
	stopWithin                                        = 15 * time.Second

	askedPilot drive.Refusal = "还没有控制权，请飞手在遥控器上同意，再下一次指令"
	stillBusy  drive.Refusal = "上一个动作停不下来"
	calledOff  drive.Refusal = "任务被中止"
)

func (d *driver) Send(order fleet.Order) error { return d.Start(order, d.carryOut) }

func (d *driver) carryOut(e *drive.Errand) error {
	var work func(*drive.Errand) error
	switch {
	case !d.Vehicle.Takes(e.Action), e.SpeedMPS != nil && !d.Vehicle.TakesSpeed(*e.SpeedMPS):
		return drive.Unsupported
	case e.Action == intent.Hold:
		return d.hold(e)
	case e.Action.IsCamera():
		work = d.workCamera
	case e.Action.IsRecovery():
		work = d.comeIn
	case e.Lifts:
		work = d.takeOff
	default:
		work = d.flyTo
	}
	if d.isDock() {
		return work(e)
	}
	return d.withPilotsConsent(e, work)
}

// withPilotsConsent never keeps an order while the pop-up waits. Consent is reported only when it changes,
// so where it is not known the order is tried.
func (d *driver) withPilotsConsent(e *drive.Errand, work func(*drive.Errand) error) error {
	if known := d.gateway.authorised.Ever(); known == nil || *known {
		err := work(e)
		if _, refused := errors.AsType[drive.Refusal](err); !refused || d.gateway.authorised.Value || e.Accepted() {
			return err
		}
	}
	return cmp.Or(e.Write(func() error {
		_, err := d.service("cloud_control_auth_request", object{"user_id": "voiced", "user_callsign": "语音指挥", "control_keys": []string{"flight"}})
		return err
	}), error(askedPilot))
}

// takeAuthority goes on whatever the answer: a dock cannot give it while its aircraft sleeps, and refuses the command if it matters.
func (d *driver) takeAuthority(e *drive.Errand) error {
	const dock = "A"
	if !d.isDock() || d.aircraft.controlSource.Value == dock {
		return nil
	}
	var grab *call
	if err := e.Write(func() (err error) { grab, err = d.service("flight_authority_grab", object{}); return err }); err != nil {
		return err
	}
	return e.AwaitFor(time.Second, grab.answered)
}

// accept notes what an obeyed movement proves.
func (d *driver) accept(e *drive.Errand) {
	d.noteAuthority(new(true))
	d.drc.wanted = true
	e.Accept()
}

func speedOf(e *drive.Errand) int {
	return int(min(max(*cmp.Or(e.SpeedMPS, &e.CruiseMPS), 1), site.DJIFastestMPS))
}

func sixPlaces(degrees float64) float64 { return math.Round(degrees*1e6) / 1e6 }

func (d *driver) takeOff(e *drive.Errand) error {
	target := e.Target()
	height, err := d.onEllipsoid(target.HeightM)
	if err = cmp.Or(err, d.takeAuthority(e)); err != nil {
		return err
	}
	return d.fly(e, "takeoff_to_point", "flight_id", object{
		"target_latitude": sixPlaces(target.Lat), "target_longitude": sixPlaces(target.Lon), "target_height": height, "max_speed": speedOf(e),
		"security_takeoff_height": e.CruiseM, "commander_flight_height": e.CruiseM, "commander_flight_mode": presetHeight,
		"rth_altitude": int(e.ReturnM), "rth_mode": presetHeight, "rc_lost_action": returnWhenLost, "commander_mode_lost_action": usualActionWhenLost,
	})
}

func (d *driver) flyTo(e *drive.Errand) error {
	target := e.Target()
	height, err := d.onEllipsoid(target.HeightM)
	if err != nil {
		return err
	}
	for _, step := range []func(*drive.Errand) error{d.takeAuthority, d.setCruise, d.settle} {
		if err := step(e); err != nil {
			return err
		}
	}
	return d.fly(e, "fly_to_point", "fly_to_id", object{
		"max_speed": speedOf(e), "points": []object{{"latitude": sixPlaces(target.Lat), "longitude": sixPlaces(target.Lon), "height": height}},
	})
}

// setCruise makes the aircraft travel at the height that was checked. It would otherwise climb to whatever was last set, by anyone.
func (d *driver) setCruise(e *drive.Errand) error {
	if d.aircraft.cruiseMode.Value != presetHeight {
		if err := ask(e, func() (*call, error) { return d.property("commander_flight_mode", presetHeight) }, nil); err != nil {
			return err
		}
	}
	return ask(e, func() (*call, error) { return d.property("commander_flight_height", e.CruiseM) }, nil)
}

// settle ends whatever the aircraft is doing, since it takes a fly-to only while it hovers.
func (d *driver) settle(e *drive.Errand) error {
	a := &d.aircraft
	if a.idleInAir() && !d.flying() {
		return nil
	}
	if err := e.Write(func() error { _, err := d.stop(); return err }); err != nil {
		return err
	}
	since := time.Now()
	idle := func() bool { return a.mode.At.After(since) && a.idleInAir() }
	if err := e.AwaitFor(stopWithin, idle); err != nil || idle() {
		return err
	}
	return stillBusy
}

// flying reports whether a flight of voiced's may be under way, which the OSD can take 2 s to show.
func (d *driver) flying() bool { return d.flight != nil && !d.flight.ended() }

func (d *driver) fly(e *drive.Errand, method, idField string, data object) error {
	var flight *call
	reached, before := e.Reached(e.Target()), d.flight
	err := ask(e, func() (*call, error) {
		data[idField], flight = d.track(method)
		d.flight, d.heldTakeoff = flight, nil
		return d.service(method, data)
	}, func() bool { return flight.status != "" || reached() })
	if err != nil {
		if _, refused := errors.AsType[drive.Refusal](err); (refused || errors.Is(err, fleet.ErrLinkDown)) && d.flight == flight {
			d.flight = before
		}
		return err
	}
	if d.accept(e); e.Lifts {
		d.aircraft.returnM.Take(&e.ReturnM)
	}
	if err := e.Await(func() bool { return flight.ended() || reached() }); err != nil {
		return err
	}
	switch {
	case flight.status == arrived || reached():
		flight.status = arrived
		return nil
	case flight.answered() && !flight.succeeded():
		return refusal(*flight.result)
	}
	// A pilot or a failsafe is the likeliest cause, and the next OSD names it.
	return cmp.Or(e.AwaitFor(osdInterval*3/2, func() bool { return false }), error(calledOff))
}

func (d *driver) comeIn(e *drive.Errand) error {
	a, since := &d.aircraft, time.Now()
	begun := func() bool { return a.mode.At.After(since) && a.in(modeReturning, modeLanding) }
	if err := d.takeAuthority(e); err != nil {
		return err
	}
	send := func() (*call, error) { return d.service("return_home", object{}) }
	if e.Action == intent.Land {
		if err := d.enterDRC(e); err != nil {
			return err
		}
		// Never drc_force_landing, which ignores what is below.
		send = func() (*call, error) { return d.sendDRC("drc_emergency_landing", object{}) }
		begun = func() bool { return a.mode.At.After(since) && a.in(modeLanding) }
	}
	if a.cause.Value != fleet.Failsafe || !a.in(modeReturning, modeLanding) {
		a.cause.Take(new(fleet.Returning))
	}
	d.calledInAt = time.Now()
	if err := ask(e, send, begun); err != nil {
		return err
	}
	d.flight, d.heldTakeoff = nil, nil
	d.accept(e)
	seen := false
	err := e.Await(func() bool {
		seen = seen || begun()
		return d.Is(fleet.Ground) || seen && d.Is(fleet.Hover)
	})
	if err == nil && !d.Is(fleet.Ground) {
		return calledOff
	}
	return err
}
