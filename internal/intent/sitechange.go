package intent

// ChangeKind is what a change to the site concerns.
type ChangeKind string

// The kinds of change.
const (
	ChangePlace   ChangeKind = "place"
	ChangeNoFly   ChangeKind = "no_fly"
	ChangeCeiling ChangeKind = "ceiling"
)

// SiteChange is a change to the site, as spoken.
type SiteChange struct {
	Kind ChangeKind `json:"kind"`
	// Remove is set when an earlier change is to be undone.
	Remove bool `json:"remove,omitempty"`
	// Name is that of a new place.
	Name string `json:"name,omitempty"`
	Spot
	RadiusM *float64 `json:"radius_m,omitempty"`
	HeightM *float64 `json:"height_m,omitempty"`
}

// Spot is a vehicle's position, a place or coordinates, and perhaps a distance from there.
type Spot struct {
	Vehicles  []string  `json:"vehicles,omitempty"`
	Place     string    `json:"place,omitempty"`
	Lat       *float64  `json:"lat,omitempty"`
	Lon       *float64  `json:"lon,omitempty"`
	Direction Direction `json:"direction,omitempty"`
	DistanceM *float64  `json:"distance_m,omitempty"`
	// There is set for 那里, and Home for a vehicle's take-off point.
	There bool `json:"-"`
	Home  bool `json:"home,omitempty"`
}
