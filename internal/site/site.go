// Package site holds a team's vehicles, places, zones and limits, and reads them from files.
package site

import (
	"slices"

	"voiced/internal/geo"
)

// Site is never changed once loaded. A reload, or a change by voice, makes a new one.
type Site struct {
	Name     string
	Limits   Limits
	Vehicles []Vehicle
	Places   []Place
	Zones    []Zone
	// Phrases holds the team's own phrasings, for the grammar to read.
	Phrases File
	// Warnings say what the files hold that was left out, or may not be meant.
	Warnings []string

	// Changes are those made by voice that are in force.
	Changes []Change

	// filed is the site as its files give it, or nil if that is this one.
	filed *Site
	named map[string]Place
	index geo.Index
}

// File is the text of a file. Path is empty if there is none.
type File struct {
	Path string
	Data []byte
}

// Limits bound every command. Heights are above the take-off point.
type Limits struct {
	CeilingM            float64 `yaml:"ceiling_m"`
	FloorM              float64 `yaml:"floor_m"`
	DefaultHeightM      float64 `yaml:"default_height_m"`
	RangeM              float64 `yaml:"range_m"`
	MaxSpeedMPS         float64 `yaml:"max_speed_mps"`
	ReservePct          float64 `yaml:"battery_reserve_pct"`
	SeparationM         float64 `yaml:"separation_m"`
	VerticalSeparationM float64 `yaml:"vertical_separation_m"`
}

// Place is a named point.
type Place struct {
	Name    string
	Aliases []string
	geo.Point
	// MinHeightM is the lowest that a drone may be sent there, or zero.
	MinHeightM float64
}

// ZoneKind is what a zone means.
type ZoneKind string

// The kinds of zone.
const (
	NoFly     ZoneKind = "no_fly"
	KeepIn    ZoneKind = "keep_in"
	NamedArea ZoneKind = "area"
)

// Zone is a named area.
type Zone struct {
	Name string
	Kind ZoneKind
	geo.Area
}

// Vehicle finds a vehicle by id.
func (s *Site) Vehicle(id string) (Vehicle, bool) {
	if i := slices.IndexFunc(s.Vehicles, func(v Vehicle) bool { return v.ID == id }); i >= 0 {
		return s.Vehicles[i], true
	}
	return Vehicle{}, false
}

// Spoken is what a vehicle is called aloud, or its id if the site lacks it.
func (s *Site) Spoken(id string) string {
	if v, known := s.Vehicle(id); known {
		return v.Spoken()
	}
	return id
}

// VehicleIDs lists, in the site's order, the vehicles that keep accepts. It is never nil.
func (s *Site) VehicleIDs(keep func(Vehicle) bool) []string {
	ids := []string{}
	for _, vehicle := range s.Vehicles {
		if keep(vehicle) {
			ids = append(ids, vehicle.ID)
		}
	}
	return ids
}

// Place finds a place by its own name. The name of an area gives its middle.
func (s *Site) Place(name string) (Place, bool) {
	place, ok := s.named[name]
	return place, ok
}

// Destinations lists the places, and then the areas that share no name with one.
func (s *Site) Destinations() []Place {
	all := slices.Clone(s.Places)
	taken := map[string]bool{}
	for _, place := range s.Places {
		taken[place.Name] = true
		for _, alias := range place.Aliases {
			taken[alias] = true
		}
	}
	for _, zone := range s.Zones {
		if zone.Kind == NamedArea && !taken[zone.Name] {
			all = append(all, Place{Name: zone.Name, Point: zone.Middle()})
		}
	}
	return all
}

func (p Place) isCalled(name string) bool { return p.Name == name || slices.Contains(p.Aliases, name) }

// Area finds the zone that has a place's name, or one of its aliases.
func (s *Site) Area(name string) (Zone, bool) {
	if i := slices.IndexFunc(s.Zones, func(z Zone) bool { return s.named[name].isCalled(z.Name) }); i >= 0 {
		return s.Zones[i], true
	}
	return Zone{}, false
}

// Nearest lists up to count places, the nearest first.
func (s *Site) Nearest(p geo.Point, count int) (places []Place) {
	for _, i := range s.index.Nearest(p, count) {
		places = append(places, s.Places[i])
	}
	return places
}

func (s *Site) indexPlaces() {
	s.named = map[string]Place{}
	for _, place := range s.Destinations() {
		s.named[place.Name] = place
	}
	points := make([]geo.Point, len(s.Places))
	for i, place := range s.Places {
		points[i] = place.Point
	}
	s.index = geo.NewIndex(points)
}
