// Package alarm decides what the operator must be told unasked. It does no I/O and reads no clock.
package alarm

import "slices"

// Kind is what is wrong. Programs rely on these names.
type Kind string

// The kinds that concern a vehicle.
const (
	Failsafe        Kind = "failsafe"
	BatteryCritical Kind = "battery_critical"
	InZone          Kind = "in_no_fly"
	Silent          Kind = "vehicle_silent"
	TurnHome        Kind = "turn_home"
	NearZone        Kind = "near_no_fly"
	Outside         Kind = "outside_keep_in"
	NearEdge        Kind = "near_keep_in_edge"
	TooHigh         Kind = "above_ceiling"
	Pilot           Kind = "pilot_took_over"
)

// The kinds that concern the box.
const (
	Link       Kind = "link_down"
	Microphone Kind = "microphone"
	TalkKey    Kind = "talk_key"
	Storage    Kind = "storage"
	DiskLow    Kind = "disk_low"
)

// Kinds lists every kind, the most urgent first.
func Kinds() []Kind {
	return []Kind{Failsafe, BatteryCritical, InZone, Link, Silent, TurnHome, NearZone, Outside, NearEdge, TooHigh, Pilot, Microphone, TalkKey, Storage, DiskLow}
}

// Alarm is trouble that has begun, or ended.
type Alarm struct {
	Kind    Kind   `json:"kind"`
	Vehicle string `json:"vehicle,omitempty"`
	Zone    string `json:"zone,omitempty"`
	Cleared bool   `json:"cleared,omitempty"`
	// BatteryPct is set for the battery's alarms.
	BatteryPct float64 `json:"battery_pct,omitempty"`
	// Parked is set when the vehicle is standing on the ground.
	Parked bool `json:"parked,omitempty"`
	// Known is set when the commander has just said as much, so that it need not be said again.
	Known bool `json:"-"`
}

// Urgent reports whether the alarm should cut other speech short.
func (a Alarm) Urgent() bool {
	return !a.Cleared && !a.Parked && !slices.Contains([]Kind{Microphone, TalkKey, Storage, DiskLow}, a.Kind)
}

// endIsNews is false where an alarm ends because the operator did something about it.
func (k Kind) endIsNews() bool {
	return !slices.Contains([]Kind{BatteryCritical, TurnHome, NearZone, NearEdge, TooHigh}, k)
}

type key struct {
	kind          Kind
	vehicle, zone string
}

func (a Alarm) key() key { return key{a.Kind, a.Vehicle, a.Zone} }
