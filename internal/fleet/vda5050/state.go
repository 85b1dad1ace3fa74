package vda5050

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
	"voiced/internal/geo"
	"voiced/internal/site"
)

const (
	// stateLife is a little over the 30 s within which a robot must report.
	stateLife   = 35 * time.Second
	farthestM   = 100_000
	pauseWithin = 10 * time.Second
)

// motion is what a visualization message and a state have in common.
type motion struct {
	AgvPosition *position
	Velocity    *struct{ Vx, Vy float64 }
}

type position struct {
	X, Y, Theta         *float64
	MapID               string
	PositionInitialized bool
}

type state struct {
	motion
	OrderID, LastNodeID, OperatingMode string
	NodeStates                         []struct{}
	Driving                            *bool
	Paused                             bool
	ActionStates                       []struct{ ActionID, ActionStatus string }
	BatteryState                       struct{ BatteryCharge *float64 }
	SafetyState                        struct {
		EStop          string
		FieldViolation bool
	}
	Errors []robotError
}

type robotError struct {
	ErrorType, ErrorLevel, ErrorDescription string
	ErrorReferences                         []struct{ ReferenceKey, ReferenceValue string }
}

func (s state) hasOrder() bool { return len(s.NodeStates) > 0 }

func (s state) driving() bool { return s.Driving != nil && *s.Driving }

func (s state) failed(actionID string) bool {
	return slices.Contains(s.ActionStates, struct{ ActionID, ActionStatus string }{actionID, "FAILED"})
}

func toGround(m site.RobotMap, x, y float64) geo.Point {
	return m.Origin().Moved(bearing(m, math.Atan2(y, x)), math.Hypot(x, y))
}

func toMap(m site.RobotMap, p geo.Point) (x, y float64) {
	sin, cos := math.Sincos((90 - m.RotationDeg - m.Origin().Bearing(p)) * math.Pi / 180)
	distance := m.Origin().Distance(p)
	return math.Round(distance*cos*1000) / 1000, math.Round(distance*sin*1000) / 1000
}

// bearing turns an angle on the map, in radians anticlockwise from x, into degrees clockwise from north.
func bearing(m site.RobotMap, theta float64) float64 {
	return math.Mod(math.Mod(90-m.RotationDeg-theta*180/math.Pi, 360)+360, 360)
}

func (d *driver) hearState(_ string, payload []byte) error {
	var s state
	if err := drive.DecodeJSON(payload, &s); err != nil {
		return err
	}
	if s.Driving == nil || s.OperatingMode == "" {
		return errors.New("driving or operatingMode is missing")
	}
	if s.Paused && !d.state.Value.Paused {
		d.pausedByUs = time.Since(d.pauseSentAt) < pauseWithin
	}
	wasStopped := d.Latest.State == fleet.Failsafe
	d.state.Take(&s)
	err := d.report(s.motion)
	// The operator is told that the order failed, so the robot must not take it up when the stop is released.
	if d.Latest.State == fleet.Failsafe && !wasStopped && s.hasOrder() && s.OrderID == d.order.ID {
		err = errors.Join(err, d.pause())
	}
	return err
}

func (d *driver) hearVisualization(_ string, payload []byte) error {
	var m motion
	if err := drive.DecodeJSON(payload, &m); err != nil || d.state.Within(stateLife) == nil || m.AgvPosition == nil {
		return err
	}
	return d.report(m)
}

func (d *driver) report(m motion) error {
	p, s, ground := m.AgvPosition, d.state.Value, d.Vehicle.Map
	switch {
	case p == nil || p.X == nil || p.Y == nil || !p.PositionInitialized:
		return errors.New("the robot does not know its position")
	case p.MapID != ground.ID:
		return fmt.Errorf("the robot is on the map %.40q, and the site surveys %q", p.MapID, ground.ID)
	case math.Hypot(*p.X, *p.Y) > farthestM:
		return fmt.Errorf("the robot is over %d m from the map's origin; it must report in metres", farthestM)
	}
	d.position.Take(p)
	t := fleet.Telemetry{
		Pose: fleet.Pose{Point: toGround(ground, *p.X, *p.Y)}, State: d.condition(),
		BatteryPct: fleet.Within(s.BatteryState.BatteryCharge, 0, 100), Home: new(toGround(ground, d.Vehicle.Home.X, d.Vehicle.Home.Y)),
	}
	if theta := fleet.Within(p.Theta, -7, 7); theta != nil {
		t.HeadingDeg = new(bearing(ground, *theta))
	}
	if m.Velocity != nil {
		t.SpeedMPS = fleet.Within(new(math.Hypot(m.Velocity.Vx, m.Velocity.Vy)), 0, 200)
	}
	if s.SafetyState.FieldViolation && !s.hasOrder() {
		t.Unready = "身边有障碍"
	}
	d.Report(t)
	return nil
}

func (d *driver) condition() fleet.State {
	s := d.state.Value
	switch underWay := s.driving() || s.hasOrder() && !s.Paused; {
	case s.SafetyState.EStop != "" && s.SafetyState.EStop != "NONE",
		slices.ContainsFunc(s.Errors, func(e robotError) bool { return e.ErrorLevel == "FATAL" }):
		return fleet.Failsafe
	// Whoever pressed its pause button may be standing beside it.
	case s.OperatingMode != "AUTOMATIC" && s.OperatingMode != "SEMIAUTOMATIC", s.Paused && !d.pausedByUs && !d.Vehicle.Watch:
		return fleet.Manual
	case underWay && s.OrderID == d.order.ID && d.order.Action.IsRecovery():
		return fleet.Returning
	case underWay:
		return fleet.Moving
	}
	return fleet.Ground
}
