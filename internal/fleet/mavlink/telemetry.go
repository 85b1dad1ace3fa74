package mavlink

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
	"voiced/internal/geo"
)

const (
	statusLife          = 5 * time.Second
	hoverMPS, levelMPS  = 1, 0.5
	degreesE7, milli    = 1e7, 1000
	centi, groundBelowM = 100, 0.5
)

// reports are the latest of each message.
type reports struct {
	heartbeat drive.Reading[common.MessageHeartbeat]
	position  drive.Reading[common.MessageGlobalPositionInt]
	battery   drive.Reading[float64]
	fix       drive.Reading[common.GPS_FIX_TYPE]
	landed    drive.Reading[common.MAV_LANDED_STATE]
	home      drive.Reading[geo.Point]
	warning   drive.Reading[string]
	// parkedAt stands in for home until that is reported, since arming makes it home.
	parkedAt *geo.Point
	// calledInAt is when voiced last asked for a return or a landing. unbidden is set during one that it did not.
	calledInAt time.Time
	unbidden   bool
}

func (r *reports) armed() bool {
	return r.heartbeat.Value.BaseMode&common.MAV_MODE_FLAG_SAFETY_ARMED != 0
}

func (r *reports) in(modes ...mode) bool { return slices.Contains(modes, r.heartbeat.Value.CustomMode) }

func (d *driver) noteMode(beat *common.MessageHeartbeat) {
	if d.autopilot != nil && !d.in(d.autopilot.comingIn()...) {
		d.unbidden = !d.heartbeat.At.IsZero() && !d.Vehicle.Watch && time.Since(d.calledInAt) > statusLife
	}
	d.heartbeat.Take(beat)
}

func (d *driver) hear(component byte, m message.Message) {
	if ack, isAck := m.(*common.MessageCommandAck); isAck {
		d.hearAck(component, ack)
	}
	if component != d.pilot {
		return
	}
	switch m := m.(type) {
	case *common.MessageGlobalPositionInt:
		if m.TimeBootMs == 0 || m.TimeBootMs != d.position.Value.TimeBootMs { // or a bridge is repeating itself
			d.position.Take(m)
			d.report()
		}
	case *common.MessageSysStatus:
		d.battery.Take(new(float64(m.BatteryRemaining)))
	case *common.MessageGpsRawInt:
		d.fix.Take(&m.FixType)
	case *common.MessageExtendedSysState:
		d.landed.Take(&m.LandedState)
	case *common.MessageHomePosition:
		if home := point(m.Latitude, m.Longitude); home.Valid() {
			d.home.Take(&home)
		}
	case *common.MessageStatustext:
		if m.Severity <= common.MAV_SEVERITY_WARNING {
			d.warning.Take(&m.Text)
		}
	}
}

func point(lat, lon int32) geo.Point {
	return geo.Point{Lat: float64(lat) / degreesE7, Lon: float64(lon) / degreesE7}
}

func (d *driver) report() {
	p := d.position.Value
	t := fleet.Telemetry{
		Pose:       fleet.Pose{Point: point(p.Lat, p.Lon), HeightM: float64(p.RelativeAlt) / milli},
		HeadingDeg: fleet.Within(new(float64(p.Hdg)/centi), 0, 360), SpeedMPS: new(math.Hypot(float64(p.Vx), float64(p.Vy)) / centi),
		BatteryPct: fleet.Within(d.battery.Within(statusLife), 0, 100), Foreign: d.autopilot == nil,
	}
	if !t.Valid() || d.heartbeat.Within(heartbeatLife) == nil {
		return
	}
	if !d.armed() {
		d.parkedAt = new(t.Point)
	}
	if fix := d.fix.Ever(); fix != nil && *fix < common.GPS_FIX_TYPE_3D_FIX {
		t.Unready = "卫星定位不良"
	}
	t.Home, t.State = cmp.Or(d.home.Ever(), d.parkedAt), d.state(t.HeightM, *t.SpeedMPS > hoverMPS || math.Abs(float64(p.Vz))/centi > levelMPS)
	d.Report(t)
}

func (d *driver) state(heightM float64, moving bool) fleet.State {
	a, status := d.autopilot, d.heartbeat.Value.SystemStatus
	down := heightM < groundBelowM && !moving
	if landed := d.landed.Within(statusLife); landed != nil && *landed != common.MAV_LANDED_STATE_UNDEFINED {
		down = *landed == common.MAV_LANDED_STATE_ON_GROUND
	}
	switch {
	case !d.armed():
		return fleet.Ground
	case a == nil:
	case !d.in(slices.Concat(a.obeying, a.automatic, a.comingIn(), a.evading)...):
		return fleet.Manual
	case down:
	// A failsafe that leaves the vehicle flying its order must not stop it being held.
	case d.in(a.evading...), d.in(a.comingIn()...) && (status == common.MAV_STATE_CRITICAL || status == common.MAV_STATE_EMERGENCY):
		return fleet.Failsafe
	case d.in(a.comingIn()...) && d.unbidden:
		return fleet.Manual
	case d.in(a.landing...):
		return fleet.Landing
	case d.in(a.returning...):
		return fleet.Returning
	}
	switch {
	case down:
		return fleet.Ground
	case moving:
		return fleet.Moving
	}
	return fleet.Hover
}

// aboveSea converts a height above the take-off point. PX4 reads every height as above sea level, whatever its frame.
func (d *driver) aboveSea(heightM float64) float32 {
	return float32((float64(d.position.Value.Alt)-float64(d.position.Value.RelativeAlt))/milli + heightM)
}
