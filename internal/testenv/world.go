package testenv

import (
	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/plan"
	"voiced/internal/site"
)

// Parked is a site's vehicles, charged and reporting, on pads in a row from its first place.
func Parked(s *site.Site) plan.Situation {
	situation := plan.Situation{Site: s, Vehicles: map[string]plan.Status{}}
	for i, v := range s.Vehicles {
		pad := s.Places[0].Moved(160, 40*float64(i))
		situation.Vehicles[v.ID] = plan.Status{LinkUp: true, Telemetry: fleet.Telemetry{
			Pose: fleet.Pose{Point: pad}, State: fleet.Ground, HeadingDeg: new(0.0), BatteryPct: new(100.0), Home: &pad,
		}}
	}
	return situation
}

// Alter changes what is known of one vehicle.
func Alter(s plan.Situation, id string, change func(*plan.Status)) {
	status := s.Vehicles[id]
	change(&status)
	s.Vehicles[id] = status
}

// Hover puts a drone in the air.
func Hover(s plan.Situation, id string, at geo.Point, heightM float64) {
	Alter(s, id, func(status *plan.Status) { status.Point, status.HeightM, status.State = at, heightM, fleet.Hover })
}
