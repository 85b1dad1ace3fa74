package commander

import (
	"cmp"
	"slices"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/plan"
)

const (
	maxLanes = 100
	// At this share of the height, a camera that sees 60° across overlaps the last lane by about half.
	spacingPerHeight, leastSpacingM = 0.6, 5
	usualSearchRadiusM              = 100

	orbitCorners                           = 12
	usualOrbitRadiusM, leastPatternRadiusM = 50, 10
)

// radius is the spoken one or else the usual, and is false if no such pattern can be flown.
func (p *planner) radius(c intent.Command, usualM float64) (float64, bool) {
	radius := valueOr(c.RadiusM, usualM)
	switch {
	case radius < leastPatternRadiusM:
		p.object(plan.Unsupported, plan.TooSmall)
	case radius > 2*p.site.Limits.RangeM:
		p.object(plan.Unsupported, plan.TooLarge)
	default:
		return radius, true
	}
	return 0, false
}

func (p *planner) takeLeg(place string, to geo.Point, heightM float64, leg plan.Leg) {
	p.take(plan.Step{Action: intent.Goto, To: fleet.Pose{Point: to, HeightM: heightM}, Place: place, Leg: &leg})
}

// orbit flies once round a place, or round the vehicle's own position, clockwise in straight legs.
func (p *planner) orbit(c intent.Command) {
	radius, possible := p.radius(c, usualOrbitRadiusM)
	if !possible {
		return
	}
	place, named := p.site.Place(c.Place)
	centre, height, start := p.pose.Point, valueOr(c.HeightM, p.usualHeight(place)), 0.0
	if named {
		centre, start = place.Point, place.Bearing(p.pose.Point)
	}
	for corner := range orbitCorners + 1 {
		leg := plan.Leg{Of: intent.Orbit, RadiusM: radius, Last: corner == orbitCorners}
		p.takeLeg(c.Place, centre.Moved(start+360*float64(corner)/orbitCorners, radius), height, leg)
	}
}

// search lays lanes over the zone of a place's name, or over a circle round the place.
func (p *planner) search(c intent.Command, id string) {
	place, _ := p.site.Place(c.Place)
	search := plan.Search{ID: id, Place: c.Place, HeightM: valueOr(c.HeightM, p.usualHeight(place))}
	zone, isZone := p.site.Area(c.Place)
	if !isZone || c.RadiusM != nil {
		var possible bool
		if search.RadiusM, possible = p.radius(c, usualSearchRadiusM); !possible {
			return
		}
		zone.Area = geo.Circle(place.Point, search.RadiusM)
	}
	spacing := cmp.Or(p.vehicle.LaneSpacingM, max(spacingPerHeight*search.HeightM, leastSpacingM))
	if search.Lanes = zone.Lanes(spacing, maxLanes); len(search.Lanes) == 0 {
		p.object(plan.Unsupported, plan.TooLarge)
		return
	}
	search.Lanes = startingNear(p.pose.Point, search.Lanes)
	p.sweep(search)
}

// startingNear picks the order, of the four in which lanes can be flown to and fro, that wastes least on getting to them.
func startingNear(from geo.Point, lanes []geo.Segment) []geo.Segment {
	var orders [][]geo.Segment
	for way := range 4 {
		order := slices.Clone(lanes)
		if way%2 == 1 {
			slices.Reverse(order)
		}
		for i := 0; way >= 2 && i < len(order); i++ {
			order[i] = geo.Segment{From: order[i].To, To: order[i].From}
		}
		orders = append(orders, order)
	}
	waste := func(order []geo.Segment) (metres float64) {
		at := from
		for _, lane := range order {
			metres, at = metres+at.Distance(lane.From), lane.To
		}
		return metres
	}
	return slices.MinFunc(orders, func(a, b []geo.Segment) int { return cmp.Compare(waste(a), waste(b)) })
}

// sweep flies the lanes that are not yet done. One that was left part-way is flown again from its start.
func (p *planner) sweep(search plan.Search) {
	search.Vehicle = p.vehicle.ID
	for i := search.Done; i < len(search.Lanes); i++ {
		leg := plan.Leg{Of: intent.Search, RadiusM: search.RadiusM, Search: &search}
		p.takeLeg(search.Place, search.Lanes[i].From, search.HeightM, leg)
		leg.Lane, leg.Last = i+1, i+1 == len(search.Lanes)
		p.takeLeg(search.Place, search.Lanes[i].To, search.HeightM, leg)
	}
}

// rejoin goes back to the start of an interrupted lane, unless the vehicle is still on it.
func (p *planner) rejoin(step plan.Step) {
	leg := *step.Leg
	lane := leg.Search.Lanes[leg.Lane-1]
	if p.state == fleet.Ground || lane.Distance(geo.Segment{From: p.pose.Point, To: p.pose.Point}) > arrivedM {
		leg.Lane, leg.Last = 0, false
		p.takeLeg(step.Place, lane.From, step.To.HeightM, leg)
	}
}
