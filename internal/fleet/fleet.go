// Package fleet holds what passes between voiced and a vehicle, whatever the protocol. Each protocol is a subpackage.
package fleet

import (
	"errors"
	"time"

	"voiced/internal/geo"
	"voiced/internal/intent"
)

// State is what a vehicle says it is doing.
type State string

// The states.
const (
	Ground    State = "ground"
	Hover     State = "hover"
	Moving    State = "moving"
	Returning State = "returning"
	Landing   State = "landing"
	Manual    State = "manual"
	Failsafe  State = "failsafe"
)

// States lists every state.
func States() []State { return []State{Ground, Hover, Moving, Returning, Landing, Manual, Failsafe} }

// Still reports whether the vehicle is standing, on the ground or in the air.
func (s State) Still() bool { return s == Ground || s == Hover }

// Overridden reports whether a pilot or the vehicle's own failsafe is in control.
func (s State) Overridden() bool { return s == Manual || s == Failsafe }

// Pose is a position with a height above the take-off point.
type Pose struct {
	geo.Point
	HeightM float64
}

// Telemetry is one report from a vehicle. What it did not report is nil.
type Telemetry struct {
	// Clock is the vehicle's own time, or zero.
	Clock time.Time
	Pose
	State      State
	HeadingDeg *float64
	SpeedMPS   *float64
	BatteryPct *float64
	Home       *geo.Point
	// ReturnHeightM is what the vehicle would climb to before it returned.
	ReturnHeightM *float64
	// Unready says, in Chinese, why the vehicle should not set off.
	Unready string
	// Foreign is set when voiced does not know how to command what is reporting.
	Foreign bool
	// Interval is the time between reports, where a protocol makes it more than a second.
	Interval time.Duration
}

// FreshFor is how long the report can be relied on. It lets two be lost at 1 Hz, and one at 0.5 Hz.
func (t Telemetry) FreshFor() time.Duration { return max(3*time.Second, t.Interval*5/2) }

// Within returns a reported value, or nil if it is out of range: that is how vehicles mark one that they do not know.
func Within(value *float64, low, high float64) *float64 {
	if value == nil || !(*value >= low && *value <= high) {
		return nil
	}
	return value
}

// How near to its target a vehicle has arrived.
const (
	ArrivedM       = 10
	ArrivedHeightM = 3
)

// OrderLife is how long a vehicle may still begin an order after it is sent.
const OrderLife = 3 * time.Second

// Values are an order's parameters. Positions and heights are absolute, so that a repeat does no harm.
type Values struct {
	Lat        *float64 `json:"lat,omitempty"`
	Lon        *float64 `json:"lon,omitempty"`
	HeightM    *float64 `json:"height_m,omitempty"`
	SpeedMPS   *float64 `json:"speed_mps,omitempty"`
	Degrees    *float64 `json:"degrees,omitempty"`
	HeadingDeg *float64 `json:"heading_deg,omitempty"`
	Seconds    *float64 `json:"seconds,omitempty"`
}

// Order is one command as it goes to one vehicle.
type Order struct {
	ID      string
	Vehicle string
	Action  intent.Action
	Values
	// IssuedAt and ExpiresAt are on the vehicle's clock. A hold never expires.
	IssuedAt, ExpiresAt time.Time

	// The rest is what the checks assumed, for a protocol that must spell it out.

	// Lifts is set when the order begins with a take-off.
	Lifts bool
	// CruiseM is the height at which the vehicle travels, and ReturnM the one at which it would return.
	CruiseM, ReturnM, CruiseMPS float64
	// Within is how long the order is followed. No part of it is sent after that.
	Within time.Duration
}

// Answer is a vehicle's word on an order.
type Answer string

// The answers: accepted or rejected at once, then done or failed.
const (
	Accepted Answer = "accepted"
	Rejected Answer = "rejected"
	Done     Answer = "done"
	Failed   Answer = "failed"
	// Unanswered comes from a driver, when a later part of an order gets no reply.
	Unanswered Answer = "unanswered"
)

// Reply is a vehicle's answer to the order with the same ID.
type Reply struct {
	ID     string `json:"id"`
	Status Answer `json:"status"`
	Reason string `json:"reason,omitempty"`
}

// ErrLinkDown means that an order certainly did not leave the box.
var ErrLinkDown = errors.New("the link is down")

// Link reaches vehicles.
type Link interface {
	// Send writes an order now or fails. It never keeps one for later.
	Send(Order) error
	// Up reports whether a vehicle's connection is open.
	Up(vehicle string) bool
	// Abandon is told that a vehicle has gone silent with an order unanswered,
	// so that the order cannot come out of a stalled connection later.
	Abandon(vehicle string)
}

// Listener takes what vehicles send. Its methods return quickly.
type Listener interface {
	Telemetry(vehicle string, t Telemetry)
	Reply(vehicle string, r Reply)
}

// Transport carries messages on topics, and never delivers one late.
type Transport interface {
	// Publish writes now or fails. After any error but ErrLinkDown, the message may have left.
	Publish(topic string, payload []byte) error
	Subscribe(filter string, handle func(topic string, payload []byte)) (stop func())
}

// Driver speaks one protocol to one vehicle, and tells a Listener what it hears.
type Driver interface {
	// Send begins an order now or fails. A hold may be sent again under the same ID.
	Send(Order) error
	Close()
}
