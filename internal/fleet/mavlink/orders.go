package mavlink

import (
	"cmp"
	"math"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
	"voiced/internal/intent"
)

const (
	unknownAutopilot drive.Refusal = "飞控不受支持"
	modeChanged      drive.Refusal = "飞行模式已被切换"
	disarmed         drive.Refusal = "已经上锁"
	speedNotSet      drive.Refusal = "速度没有设上，已经叫住"
	notParked        drive.Refusal = "已不在地面"
)

func unproven() bool { return false }

func (d *driver) Send(order fleet.Order) error { return d.Start(order, d.carryOut) }

func (d *driver) carryOut(e *drive.Errand) error {
	switch {
	case d.heartbeat.At.IsZero():
		return fleet.ErrLinkDown
	case d.autopilot == nil:
		return unknownAutopilot
	}
	switch a := d.autopilot; e.Action {
	case intent.Hold:
		return d.hold(e, a)
	case intent.Takeoff, intent.Goto:
		return d.fly(e, a)
	case intent.Return:
		return d.comeIn(e, a, a.returning[0])
	case intent.Land:
		return d.comeIn(e, a, a.landing[0])
	case intent.SetSpeed:
		err := d.changeSpeed(e, *e.SpeedMPS)
		if err == nil {
			d.speedMPS = e.SpeedMPS
		}
		return err
	case intent.Photo:
		d.photos++
		return d.ask(e, long(common.MAV_CMD_IMAGE_START_CAPTURE, 0, 0, 1, float32(d.photos)), unproven)
	case intent.RecordStart:
		return d.ask(e, long(common.MAV_CMD_VIDEO_START_CAPTURE), unproven)
	case intent.RecordStop:
		return d.ask(e, long(common.MAV_CMD_VIDEO_STOP_CAPTURE), unproven)
	default:
		return drive.Unsupported
	}
}

// shows returns a test of a heartbeat that is still to come.
func (d *driver) shows(holds func() bool) func() bool {
	since := time.Now()
	return func() bool { return d.heartbeat.At.After(since) && holds() }
}

func (d *driver) hold(e *drive.Errand, a *autopilot) error {
	if d.Is(fleet.Failsafe) {
		return drive.InFailsafe
	}
	x, began := &exchange{command: a.hold()}, time.Now()
	braking := d.shows(func() bool { return !a.isPX4 && d.in(copterBrake) })
	e.Persist(func() error { return d.send(x) })
	if err := e.Await(func() bool { return x.result != nil || braking() }); err != nil || !x.refused() {
		return err
	}
	// Either autopilot may refuse to hold on the ground, and it is enough that it stays there.
	parked := d.shows(func() bool { return !d.armed() })
	if err := e.AwaitFor(1500*time.Millisecond, func() bool { return parked() || !d.Is(fleet.Ground) }); err != nil || parked() {
		return err
	}
	return d.refusal(x, began)
}

// fly climbs, travels and descends in separate legs, because that is the path that was checked, and an autopilot's own is a slope.
func (d *driver) fly(e *drive.Errand, a *autopilot) error {
	target := e.Target()
	if e.Lifts {
		if err := d.takeOff(e, a, target.HeightM); err != nil || e.Action == intent.Takeoff {
			return err
		}
	}
	here, legs := d.Latest.Pose, []fleet.Pose{target}
	switch rise := target.HeightM - here.HeightM; {
	case math.Abs(rise) <= fleet.ArrivedHeightM || here.Distance(target.Point) <= fleet.ArrivedM/2:
	case rise > 0:
		legs = []fleet.Pose{{Point: here.Point, HeightM: target.HeightM}, target}
	default:
		legs = []fleet.Pose{{Point: target.Point, HeightM: here.HeightM}, target}
	}
	for _, leg := range legs {
		if err := d.reposition(e, a, leg); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) reposition(e *drive.Errand, a *autopilot, to fleet.Pose) error {
	speed := cmp.Or(e.SpeedMPS, d.speedMPS)
	if speed == nil && d.sentSpeed {
		speed = &e.CruiseMPS
	}
	c, reached := long(common.MAV_CMD_DO_REPOSITION, -1, changeMode, 0, unset(), 0, 0, d.aboveSea(to.HeightM)), e.Reached(to)
	if c.at = &to.Point; speed != nil && a.isPX4 {
		c.params[0] = float32(*speed)
	}
	if err := d.ask(e, c, reached); err != nil {
		return err
	}
	e.Accept()
	if speed != nil && !a.isPX4 && !reached() { // ArduCopter ignores the speed in a reposition
		if err := d.changeSpeed(e, *speed); err != nil {
			// It must not fly on at a speed that was not read back.
			return cmp.Or(d.ask(e, a.hold(), unproven), error(speedNotSet))
		}
	}
	return d.follow(e, a.obeying, reached)
}

func (d *driver) changeSpeed(e *drive.Errand, mps float64) error {
	const groundSpeed, sameThrottle = 1, -1
	d.sentSpeed = true
	return d.ask(e, long(common.MAV_CMD_DO_CHANGE_SPEED, groundSpeed, float32(mps), sameThrottle), unproven)
}

// takeOff is ArduCopter's guided mode, arming and a height above home, or PX4's height above the sea and then arming.
func (d *driver) takeOff(e *drive.Errand, a *autopilot, heightM float64) error {
	if !d.Is(fleet.Ground) {
		return notParked
	}
	reached := e.Reached(fleet.Pose{Point: d.Latest.Point, HeightM: heightM})
	steps := []func() error{
		func() error { return d.verified(e, a.setMode(copterGuided), func() bool { return d.in(copterGuided) }) },
		func() error { return d.verified(e, arm(), d.armed) },
		func() error {
			return d.ask(e, long(common.MAV_CMD_NAV_TAKEOFF, 0, 0, 0, 0, 0, 0, float32(heightM)), func() bool { return !d.Is(fleet.Ground) && d.Fresh() })
		},
	}
	if a.isPX4 {
		lift := long(common.MAV_CMD_NAV_TAKEOFF, -1, 0, 0, unset(), unset(), unset(), d.aboveSea(heightM))
		steps = []func() error{func() error { return d.ask(e, lift, unproven) }, steps[1]}
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	e.Accept()
	return d.follow(e, a.obeying, reached)
}

// verified also waits for a heartbeat to show that the command took effect.
func (d *driver) verified(e *drive.Errand, c command, effect func() bool) error {
	shown := d.shows(effect)
	if err := d.ask(e, c, shown); err != nil {
		return err
	}
	return e.Expect(shown)
}

func (d *driver) comeIn(e *drive.Errand, a *autopilot, m mode) error {
	d.calledInAt = time.Now()
	if err := d.ask(e, a.setMode(m), d.shows(func() bool { return d.in(m) })); err != nil {
		return err
	}
	d.unbidden = false
	e.Accept()
	return d.follow(e, a.comingIn(), func() bool { return d.Is(fleet.Ground) })
}

// follow waits for the end of a flight, unless the vehicle is taken out of the modes that would get it there.
func (d *driver) follow(e *drive.Errand, modes []mode, ended func() bool) error {
	var why error
	entered, beat := false, time.Now()
	err := e.Await(func() bool {
		// A mode is judged once a position has followed its heartbeat, so that a pilot or a failsafe is named first.
		if d.heartbeat.At.After(beat) && d.position.At.After(d.heartbeat.At) {
			switch beat = d.heartbeat.At; {
			case ended():
			case !d.armed():
				why = disarmed
			case entered && !d.in(modes...):
				why = modeChanged
			}
			entered = entered || d.in(modes...)
		}
		return why != nil || ended()
	})
	return cmp.Or(err, why)
}
