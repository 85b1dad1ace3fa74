// Package intent holds what an utterance means.
package intent

import (
	"cmp"
	"slices"
)

// Action is what a vehicle is told to do.
type Action string

// The actions.
const (
	Takeoff     Action = "takeoff"
	Goto        Action = "goto"
	Move        Action = "move"
	SetHeight   Action = "set_height"
	SetSpeed    Action = "set_speed"
	Turn        Action = "turn"
	Orbit       Action = "orbit"
	Search      Action = "search"
	Wait        Action = "wait"
	Hold        Action = "hold"
	Resume      Action = "resume"
	Return      Action = "return"
	Land        Action = "land"
	Photo       Action = "photo"
	RecordStart Action = "record_start"
	RecordStop  Action = "record_stop"
)

// Actions lists every action.
func Actions() []Action {
	return []Action{Takeoff, Goto, Move, SetHeight, SetSpeed, Turn, Orbit, Search, Wait, Hold, Resume, Return, Land, Photo, RecordStart, RecordStop}
}

// IsCamera reports whether the action only works the camera, and so moves nothing.
func (a Action) IsCamera() bool { return a == Photo || a == RecordStart || a == RecordStop }

// Steers reports whether the action takes charge of a vehicle's motion, and so ends any earlier one that does.
func (a Action) Steers() bool { return !a.IsCamera() && a != SetSpeed }

// IsRecovery reports whether the action brings a vehicle in, which almost nothing may prevent.
func (a Action) IsRecovery() bool { return a == Return || a == Land }

// Direction is the way that a move goes.
type Direction string

// The directions that are not horizontal.
const (
	Up   Direction = "up"
	Down Direction = "down"
)

// Bearing gives a horizontal direction in degrees clockwise: from the vehicle's heading if relative, else from north.
func (d Direction) Bearing() (degrees float64, relative, horizontal bool) {
	compass := []Direction{"north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"}
	if i := slices.Index(compass, d); i >= 0 {
		return 45 * float64(i), false, true
	}
	if i := slices.Index([]Direction{"forward", "right", "back", "left"}, d); i >= 0 {
		return 90 * float64(i), true, true
	}
	return 0, false, false
}

// Command is one action for some vehicles, as spoken. A value that was not spoken is empty.
// In a goto, Direction and DistanceM are measured from the place.
type Command struct {
	Action    Action    `json:"action"`
	Vehicles  []string  `json:"vehicles"`
	Place     string    `json:"place,omitempty"`
	Lat       *float64  `json:"lat,omitempty"`
	Lon       *float64  `json:"lon,omitempty"`
	Direction Direction `json:"direction,omitempty"`
	DistanceM *float64  `json:"distance_m,omitempty"`
	HeightM   *float64  `json:"height_m,omitempty"`
	SpeedMPS  *float64  `json:"speed_mps,omitempty"`
	Degrees   *float64  `json:"degrees,omitempty"`
	RadiusM   *float64  `json:"radius_m,omitempty"`
	Seconds   *float64  `json:"seconds,omitempty"`

	// Kind is set when a kind of vehicle was spoken with no number, as in 无人机起飞.
	Kind string `json:"-"`
	// Everyone is set when the vehicles were given as 全体 or 所有无人机.
	Everyone bool `json:"-"`
	// There is set when the place was given as 那里.
	There bool `json:"-"`
	// Continues is set for 继续搜索, which takes up an unfinished search.
	Continues bool `json:"-"`
	// Leftward is set for 左转 with no angle.
	Leftward bool `json:"-"`
}

// Slot is a value that a command can lack.
type Slot string

// The slots that voiced asks for.
const (
	SlotVehicle   Slot = "vehicle"
	SlotPlace     Slot = "place"
	SlotDistance  Slot = "distance"
	SlotHeight    Slot = "height"
	SlotSpeed     Slot = "speed"
	SlotDegrees   Slot = "degrees"
	SlotSeconds   Slot = "seconds"
	SlotDirection Slot = "direction"
)

// Missing names the first value, vehicles aside, that the action needs and lacks.
func (c Command) Missing() Slot {
	switch {
	case c.Action == Goto && c.Place == "" && (c.Lat == nil || c.Lon == nil), c.Action == Search && c.Place == "", c.There:
		return SlotPlace
	case c.Action == Move && c.Direction == "":
		return SlotDirection
	case c.Direction != "" && c.DistanceM == nil:
		return SlotDistance
	case c.Action == SetHeight && c.HeightM == nil:
		return SlotHeight
	case c.Action == SetSpeed && c.SpeedMPS == nil:
		return SlotSpeed
	case c.Action == Turn && c.Degrees == nil:
		return SlotDegrees
	case c.Action == Wait && c.Seconds == nil:
		return SlotSeconds
	}
	return ""
}

// takes reports whether every value of patch is one that the command's action has.
func (c Command) takes(patch Command) bool {
	is := func(actions ...Action) bool { return slices.Contains(actions, c.Action) }
	return (patch.Place == "" && !patch.There || is(Goto, Orbit, Search)) &&
		(patch.Lat == nil || is(Goto)) &&
		(patch.Direction == "" && patch.DistanceM == nil || is(Move) || c.Direction != "" || is(Goto) && patch.Place != "") &&
		(patch.HeightM == nil || is(Takeoff, Goto, SetHeight, Orbit, Search)) &&
		(patch.SpeedMPS == nil || is(Goto, Move, SetSpeed)) &&
		(patch.Degrees == nil || is(Turn)) &&
		(patch.RadiusM == nil || is(Orbit, Search)) &&
		(patch.Seconds == nil || is(Wait))
}

// Patched returns the command with the values of patch, or false if they do not belong to it.
// A bare length, which a patch carries as a distance, fills the one length that the action has.
func (c Command) Patched(patch Command) (Command, bool) {
	if patch.Action == "" && patch.Direction == "" && patch.DistanceM != nil && c.Action != Move {
		switch {
		case c.Direction != "" && c.HeightM != nil && c.DistanceM != nil:
			return c, false
		case c.Direction != "":
		case c.RadiusM != nil && c.HeightM != nil:
			return c, false
		case c.RadiusM != nil:
			patch.RadiusM, patch.DistanceM = patch.DistanceM, nil
		default:
			patch.HeightM, patch.DistanceM = patch.DistanceM, nil
		}
	}
	if !c.takes(patch) || patch.Action == Turn && patch.Degrees == nil {
		return c, false
	}
	if len(patch.Vehicles) > 0 || patch.Kind != "" {
		c.Vehicles, c.Kind, c.Everyone = patch.Vehicles, patch.Kind, patch.Everyone
	}
	if patch.Place != "" || patch.Lat != nil || patch.There {
		if c.Place != "" {
			c.Direction, c.DistanceM = "", nil // they were measured from the old place
		}
		c.Place, c.Lat, c.Lon, c.There = patch.Place, patch.Lat, patch.Lon, patch.There
	}
	if patch.Action == "" && patch.Degrees != nil && (c.Leftward || c.Degrees != nil && *c.Degrees < 0) {
		patch.Degrees = new(-*patch.Degrees) // a bare angle keeps the way of the turn
	}
	c.Leftward = c.Leftward && patch.Degrees == nil
	c.Direction = cmp.Or(patch.Direction, c.Direction)
	c.DistanceM = cmp.Or(patch.DistanceM, c.DistanceM)
	c.HeightM = cmp.Or(patch.HeightM, c.HeightM)
	c.SpeedMPS = cmp.Or(patch.SpeedMPS, c.SpeedMPS)
	c.Degrees = cmp.Or(patch.Degrees, c.Degrees)
	c.RadiusM = cmp.Or(patch.RadiusM, c.RadiusM)
	c.Seconds = cmp.Or(patch.Seconds, c.Seconds)
	return c, true
}
