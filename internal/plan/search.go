package plan

import (
	"voiced/internal/geo"
	"voiced/internal/intent"
)

// Leg ties a step to the search or orbit that it is part of.
type Leg struct {
	Of intent.Action
	// RadiusM is zero for the search of a zone.
	RadiusM float64
	// Search is as it stood when it was proposed.
	Search *Search
	// Lane is the number, from 1, of the lane that the step sweeps, or zero on the way to one.
	Lane int
	Last bool
}

// Search is the lanes over an area, and how many have been flown. The journal keeps it.
type Search struct {
	ID      string        `json:"id"`
	Place   string        `json:"place"`
	Vehicle string        `json:"vehicle"`
	HeightM float64       `json:"height_m"`
	RadiusM float64       `json:"radius_m,omitempty"`
	Lanes   []geo.Segment `json:"lanes"`
	Done    int           `json:"done"`
}

// Finished reports whether every lane has been flown.
func (s Search) Finished() bool { return s.Done >= len(s.Lanes) }

// Share is the part of the lanes' length that has been flown, from 0 to 1.
func (s Search) Share() float64 {
	var flown, whole float64
	for i, lane := range s.Lanes {
		if whole += lane.Length(); i < s.Done {
			flown = whole
		}
	}
	return flown / max(whole, 1e-9)
}
