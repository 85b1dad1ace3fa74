// Package sim simulates vehicles that speak the JSON protocol.
package sim

import (
	"cmp"
	"math"
	"slices"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/fleet/jsonproto"
	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/site"
)

const (
	climbMPS      = 3
	failsafePct   = 10
	rememberedIDs = 256
)

// vehicle is one simulated drone or dog. It does no I/O and reads no clock.
type vehicle struct {
	spec       site.Vehicle
	home       geo.Point
	pose       fleet.Pose
	headingDeg float64
	cruiseMPS  float64
	speedMPS   float64
	batteryPct float64
	fault      Fault
	task       *task
	seen       []string
	// replies wait to be sent.
	replies []fleet.Reply
}

// task is the motion under way. The vehicle's own failsafe return has no id.
type task struct {
	id       string
	action   intent.Action
	target   fleet.Pose
	speedMPS float64
	waitFor  float64
}

func newVehicle(spec site.Vehicle, home geo.Point) *vehicle {
	return &vehicle{spec: spec, home: home, pose: fleet.Pose{Point: home}, cruiseMPS: spec.SpeedMPS, batteryPct: 100, fault: NoFault}
}

func (v *vehicle) reply(id string, status fleet.Answer, reason string) {
	if id != "" && v.fault != Mute {
		v.replies = append(v.replies, fleet.Reply{ID: id, Status: status, Reason: reason})
	}
}

func (v *vehicle) command(c jsonproto.CommandMessage, now time.Time) {
	expires, err := time.Parse(time.RFC3339, c.ExpiresAt)
	if v.fault == Silent || c.ID == "" || slices.Contains(v.seen, c.ID) || err == nil && now.After(expires) {
		return
	}
	v.seen = append(v.seen[max(0, len(v.seen)-rememberedIDs):], c.ID)
	if reason := v.objection(c); reason != "" {
		v.reply(c.ID, fleet.Rejected, reason)
		return
	}
	v.reply(c.ID, fleet.Accepted, "")
	if c.Action == intent.SetSpeed {
		v.cruiseMPS = *c.SpeedMPS
	}
	if c.Action.IsCamera() || c.Action == intent.SetSpeed {
		v.reply(c.ID, fleet.Done, "")
		return
	}
	next := &task{id: c.ID, action: c.Action, target: v.pose, speedMPS: *cmp.Or(c.SpeedMPS, &v.cruiseMPS), waitFor: *cmp.Or(c.Seconds, new(0.0))}
	if c.HeightM != nil && v.spec.Flies() {
		next.target.HeightM = *c.HeightM
	}
	switch c.Action {
	case intent.Goto:
		next.target.Point = geo.Point{Lat: *c.Lat, Lon: *c.Lon}
	case intent.Return:
		next.target = fleet.Pose{Point: v.home}
	case intent.Land:
		next.target.HeightM = 0
	case intent.Turn:
		v.headingDeg = math.Mod(v.headingDeg+*c.Degrees+720, 360)
	default:
	}
	v.replace(next, "被新指令取代")
}

func (v *vehicle) objection(c jsonproto.CommandMessage) string {
	switch {
	case v.fault == Reject && c.Action != intent.Hold:
		return "模拟故障"
	case v.fault == Failsafe || v.fault == Manual:
		return "不在自动模式"
	case !slices.Contains(intent.Actions(), c.Action) || !v.spec.Can(c.Action) ||
		slices.Contains([]intent.Action{intent.Move, intent.SetHeight, intent.Resume, intent.Orbit, intent.Search}, c.Action):
		return "不支持"
	case c.Action == intent.Goto && (c.Lat == nil || c.Lon == nil), c.Action == intent.Takeoff && c.HeightM == nil,
		c.Action == intent.Turn && c.Degrees == nil, c.Action == intent.SetSpeed && c.SpeedMPS == nil, c.SpeedMPS != nil && *c.SpeedMPS <= 0:
		return "参数不对"
	}
	return ""
}

func (v *vehicle) replace(next *task, reason string) {
	if v.task != nil {
		v.reply(v.task.id, fleet.Failed, reason)
	}
	v.task = next
}

func (v *vehicle) setFault(fault Fault) {
	switch v.fault = fault; fault {
	case Failsafe:
		v.replace(&task{target: fleet.Pose{Point: v.home}, speedMPS: v.spec.SpeedMPS}, "失控保护")
	case Manual:
		v.replace(nil, "飞手接管")
	default:
	}
}

// advance moves the vehicle on: it climbs before it travels, and descends after.
func (v *vehicle) advance(seconds float64) {
	if v.speedMPS = 0; v.pose.HeightM > 0 || v.task != nil {
		v.batteryPct = max(0, v.batteryPct-100*seconds/60/v.spec.EnduranceMin)
		if v.batteryPct < failsafePct && v.fault != Failsafe && v.fault != Silent {
			v.setFault(Failsafe)
		}
	}
	t := v.task
	if t == nil {
		return
	}
	switch distance := v.pose.Distance(t.target.Point); {
	case v.pose.HeightM < t.target.HeightM:
		v.pose.HeightM = min(t.target.HeightM, v.pose.HeightM+climbMPS*seconds)
	case distance > t.speedMPS*seconds:
		v.headingDeg, v.speedMPS = v.pose.Bearing(t.target.Point), t.speedMPS
		v.pose.Point = v.pose.Moved(v.headingDeg, t.speedMPS*seconds)
	case distance > 0:
		v.pose.Point = t.target.Point
	case v.pose.HeightM > t.target.HeightM:
		v.pose.HeightM = max(t.target.HeightM, v.pose.HeightM-climbMPS*seconds)
	case t.waitFor > 0:
		t.waitFor -= seconds
	default:
		v.reply(t.id, fleet.Done, "")
		v.task = nil
	}
}

func (v *vehicle) state() fleet.State {
	switch {
	case v.fault == Failsafe:
		return fleet.Failsafe
	case v.fault == Manual:
		return fleet.Manual
	case v.task != nil && v.task.action.IsRecovery() && v.spec.Flies() && v.pose.Point == v.task.target.Point:
		return fleet.Landing
	case v.task != nil && v.task.action == intent.Return:
		return fleet.Returning
	case v.task != nil && v.task.target != v.pose:
		return fleet.Moving
	case v.pose.HeightM > 0:
		return fleet.Hover
	}
	return fleet.Ground
}

func (v *vehicle) telemetry(now time.Time) jsonproto.TelemetryMessage {
	return jsonproto.TelemetryMessage{
		Time: jsonproto.FormatTime(now), Lat: new(v.pose.Lat), Lon: new(v.pose.Lon), HeightM: new(v.pose.HeightM),
		HeadingDeg: new(v.headingDeg), SpeedMPS: new(v.speedMPS), BatteryPct: new(v.batteryPct), State: v.state(), Home: new(v.home),
	}
}
