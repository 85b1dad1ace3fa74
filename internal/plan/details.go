package plan

import (
	"voiced/internal/fleet"
	"voiced/internal/intent"
)

// Details are what the journal keeps of a step.
type Details struct {
	fleet.Values
	Place string `json:"place,omitempty"`
	// Direction and DistanceM are measured from the place.
	Direction intent.Direction `json:"direction,omitempty"`
	DistanceM float64          `json:"distance_m,omitempty"`
	PartOf    intent.Action    `json:"part_of,omitempty"`
}

// DetailsOf takes a step and the values with which it went out.
func DetailsOf(s Step, sent fleet.Values) Details {
	d := Details{Values: sent, Place: s.Place, PartOf: s.PartOf()}
	if s.Place != "" {
		d.Direction, d.DistanceM = s.Direction, s.DistanceM
	}
	return d
}

// Step gives as much of the step as the journal knows.
func (d Details) Step(action intent.Action) Step {
	s := Step{Action: action, Place: d.Place, Direction: d.Direction, DistanceM: d.DistanceM}
	if d.Lat != nil && d.Lon != nil {
		s.To.Lat, s.To.Lon = *d.Lat, *d.Lon
	}
	if d.HeightM != nil {
		s.To.HeightM = *d.HeightM
	}
	if d.PartOf != "" {
		s.Leg = &Leg{Of: d.PartOf}
	}
	return s
}
