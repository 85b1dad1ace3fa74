package safety

import (
	"math"
	"slices"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/plan"
	"voiced/internal/site"
)

const (
	groundSeparationM = 2  // between two ground robots, or a landing drone and a parked one
	lookAheadSeconds  = 10 // for a vehicle that moves with no known target
)

// space is a ground track between two heights.
type space struct {
	track     geo.Segment
	low, high float64
}

func spaceAt(pose fleet.Pose) space {
	return space{geo.Segment{From: pose.Point, To: pose.Point}, pose.HeightM, pose.HeightM}
}

// swept is the space that a step passes through: a drone climbs before it travels, and descends after.
func swept(step plan.Step) []space {
	if !step.Travels() || !step.From.Valid() || !step.To.Valid() {
		return nil
	}
	cruise := step.CruiseM()
	start, end := spaceAt(step.From), spaceAt(step.To)
	start.high, end.high = cruise, cruise
	return []space{start, {geo.Segment{From: step.From.Point, To: step.To.Point}, cruise, cruise}, end}
}

// conflict keeps a step clear of every vehicle of its kind, and of where each is going. Timing is ignored,
// because voiced cannot know how fast another vehicle will really be.
func conflict(s subject) (findings []plan.Finding) {
	mine := swept(s.Step)
	for _, other := range s.world.Site.Vehicles {
		if len(mine) == 0 || other.ID == s.vehicle.ID || other.Flies() != s.vehicle.Flies() {
			continue
		}
		status, theirs := s.world.Vehicles[other.ID], s.claimedBy(other)
		landsOnIt := s.Action.IsRecovery() && status.State == fleet.Ground && status.Distance(s.To.Point) < groundSeparationM
		least := s.gap(mine, theirs)
		if least < 1 && s.underWay() && status.Valid() {
			// Two that are too close already may move apart.
			now := s.gap([]space{spaceAt(s.From)}, []space{spaceAt(status.Pose)})
			if now < 1 && least >= now-0.01 && s.gap([]space{spaceAt(s.To)}, theirs) > now+0.01 {
				continue
			}
		}
		if least < 1 || landsOnIt {
			findings = append(findings, plan.Finding{Code: plan.Conflict, Subject: other.ID})
		}
	}
	return findings
}

// claimedBy is where another vehicle is or may go. A parked drone, or one never heard from, claims nothing.
func (s subject) claimedBy(other site.Vehicle) (spaces []space) {
	status := s.world.Vehicles[other.ID]
	steps := status.Route
	if i := slices.IndexFunc(s.batch, func(p plan.Plan) bool { return p.Vehicle.ID == other.ID }); i >= 0 {
		steps = slices.Concat(steps, s.batch[i].Steps)
	}
	for _, step := range steps {
		spaces = append(spaces, swept(step)...)
	}
	if status.State == "" || status.State == fleet.Ground && other.Flies() {
		return spaces
	}
	here := spaceAt(status.Pose)
	switch {
	case !status.Fresh():
		here.low, here.high = math.Inf(-1), math.Inf(1)
	case len(status.Route) > 0:
	case status.State == fleet.Landing:
		here.low = 0
	case (status.State == fleet.Returning || status.State == fleet.Failsafe) && status.Home != nil:
		if here.track.To = *status.Home; status.ReturnHeightM != nil {
			here.high = max(here.high, *status.ReturnHeightM)
		}
	case !status.State.Still() && status.HeadingDeg != nil && status.SpeedMPS != nil:
		here.track.To = status.Moved(*status.HeadingDeg, *status.SpeedMPS*lookAheadSeconds)
	}
	return append(spaces, here)
}

// gap is the least separation between two sets of spaces, as a share of what is required.
func (s subject) gap(mine, theirs []space) float64 {
	least := math.Inf(1)
	for _, a := range mine {
		for _, b := range theirs {
			across := a.track.Distance(b.track)
			if s.vehicle.Flies() {
				least = min(least, max(across/s.limits.SeparationM, max(a.low-b.high, b.low-a.high)/s.limits.VerticalSeparationM))
			} else {
				least = min(least, across/groundSeparationM)
			}
		}
	}
	return least
}
