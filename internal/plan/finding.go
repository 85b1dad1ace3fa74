package plan

// Code names a check. Programs rely on these names.
type Code string

// The codes.
const (
	NoFly          Code = "no_fly"
	KeepIn         Code = "keep_in"
	Ceiling        Code = "ceiling"
	Floor          Code = "floor"
	Range          Code = "range"
	Speed          Code = "speed"
	Battery        Code = "battery"
	Conflict       Code = "conflict"
	State          Code = "state"
	Unsupported    Code = "unsupported"
	StaleTelemetry Code = "stale_telemetry"
	LinkDown       Code = "link_down"
	Disabled       Code = "disabled"
	Expired        Code = "expired"
	Journal        Code = "journal"
)

// Detail tells apart the ways in which one check can fail. For State it may also be a fleet.State.
type Detail string

// The details.
const (
	NotKnown     Detail = "unknown" // a value that the check needs was not reported
	OnPath       Detail = "path"
	Drifted      Detail = "drifted"
	NoHeading    Detail = "no_heading"
	NoWork       Detail = "nothing_to_resume"
	TooManySteps Detail = "too_many_steps"
	Held         Detail = "held"
	Reloaded     Detail = "reloaded"
	PartOnly     Detail = "part_only" // the battery will not last the whole search
	TooLarge     Detail = "too_large"
	TooSmall     Detail = "too_small"
	OneVehicle   Detail = "one_vehicle"
	Late         Detail = "late"
	Watched      Detail = "watched"
	Foreign      Detail = "unknown_autopilot"
	WholeSpeed   Detail = "whole_speed"
	Unready      Detail = "unready"
	ReturnHeight Detail = "return_height"
)

// Finding is one reason against a command.
type Finding struct {
	Code    Code   `json:"code"`
	Vehicle string `json:"vehicle,omitempty"`
	Detail  Detail `json:"detail,omitempty"`
	// Subject is the zone, the other vehicle or the action concerned, or why the vehicle is not ready.
	Subject string `json:"subject,omitempty"`
	// Limit is the bound that was passed: for Battery, the charge needed.
	Limit float64 `json:"limit,omitempty"`
	// Advisory is set when the finding warns and does not refuse.
	Advisory bool `json:"-"`
}
