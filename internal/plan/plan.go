// Package plan holds commands resolved against the world, and what the commander has to say about them.
package plan

import (
	"time"

	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/site"
)

// Step is one action of one vehicle, with every default filled in.
type Step struct {
	Action intent.Action
	// From and To hold an invalid point where the vehicle's position is not known.
	From, To fleet.Pose
	// Before is the state that the vehicle starts in, or empty if that is not known.
	Before fleet.State
	// AtHome is set for a landing at the take-off point.
	AtHome bool

	// In a goto, Direction and DistanceM are measured from Place.
	Place     string
	Direction intent.Direction
	DistanceM float64
	Degrees   float64
	Seconds   float64
	// HeadingDeg is where a turn ends, if that is known.
	HeadingDeg *float64
	// SpeedMPS is the speed that was asked for, and CruiseMPS the one that estimates assume.
	SpeedMPS  *float64
	CruiseMPS float64
	// LeastCruiseM is what the vehicle climbs to on the way, whatever its target, or zero.
	LeastCruiseM float64
	// ReturnM is the height at which the vehicle would return afterwards, or zero if that is not known.
	ReturnM float64
	// Leg is set when the step is part of a search or an orbit.
	Leg *Leg
}

// PartOf is the search or orbit that the step belongs to, or empty.
func (s Step) PartOf() intent.Action {
	if s.Leg == nil {
		return ""
	}
	return s.Leg.Of
}

// IsLane reports whether the step sweeps a lane of a search.
func (s Step) IsLane() bool { return s.Leg != nil && s.Leg.Lane > 0 }

// Travels reports whether the step changes the vehicle's position or height.
func (s Step) Travels() bool {
	switch s.Action {
	case intent.Takeoff, intent.Goto, intent.Move, intent.SetHeight, intent.Return, intent.Land:
		return true
	default:
		return false
	}
}

// LengthM is the step's horizontal length, or zero if that is not known.
func (s Step) LengthM() float64 {
	if !s.From.Valid() || !s.To.Valid() {
		return 0
	}
	return s.From.Distance(s.To.Point)
}

// CruiseM is the height at which the step travels, and the highest that it reaches: a drone climbs first, and descends last.
func (s Step) CruiseM() float64 {
	if s.ClimbsOver() {
		return s.LeastCruiseM
	}
	return max(s.From.HeightM, s.To.HeightM)
}

// ClimbsOver reports whether the step goes higher than either of its ends.
func (s Step) ClimbsOver() bool { return s.LeastCruiseM > max(s.From.HeightM, s.To.HeightM, 0) }

// Duration estimates how long the step takes.
func (s Step) Duration() time.Duration {
	const climbMPS, longestSeconds = 2, 1e6
	seconds := s.Seconds + (2*s.CruiseM()-s.From.HeightM-s.To.HeightM)/climbMPS
	if s.CruiseMPS > 0 {
		seconds += s.LengthM() / s.CruiseMPS
	}
	return time.Duration(min(seconds, longestSeconds) * float64(time.Second))
}

// Plan is what one vehicle will do, in order.
type Plan struct {
	Vehicle site.Vehicle
	Steps   []Step
}

// Only reports whether every step's action passes a test.
func (p Plan) Only(test func(intent.Action) bool) bool {
	for _, step := range p.Steps {
		if !test(step.Action) {
			return false
		}
	}
	return true
}

// Proposal is plans that have passed the checks and wait for one confirmation.
type Proposal struct {
	ID       string
	Plans    []Plan
	Warnings []Finding
	// Commands are the ones that the plans came from, which a correction amends.
	Commands []intent.Command
	// Change is set, and there are no plans, when it is the site that is to change.
	Change *site.Change
	// Remaining is the time left to confirm. It begins to fall when the read-back ends.
	Remaining time.Duration
}

// Confirmed is a change to the site, and how it came to be wanted. Only Text is set if it needed no confirmation.
type Confirmed struct {
	site.Change
	Proposal, Text, By string
}
