package site

import (
	"slices"

	"voiced/internal/geo"
	"voiced/internal/intent"
)

// Resolve turns a spoken change into one that can be made, or says why there is none.
// Position gives where a vehicle, or its home, is known to be now.
func (s *Site) Resolve(spoken intent.SiteChange, position func(vehicle string, home bool) (geo.Point, bool)) (Change, Objection) {
	c := Change{Kind: spoken.Kind, Remove: spoken.Remove, Name: spoken.Name}
	if spoken.HeightM != nil {
		c.HeightM = *spoken.HeightM
	}
	var objection Objection
	if c.Kind != intent.ChangeCeiling && (!c.Remove || spoken.Place != "") {
		if c.Point, objection = s.locate(spoken.Spot, position); objection != "" {
			return c, objection
		}
	}
	atPlace := spoken.Place != "" && spoken.Direction == ""
	area, isArea := s.Area(spoken.Place)
	switch {
	case c.Kind == intent.ChangePlace && c.Remove:
		c.Name = spoken.Place
	case c.Kind != intent.ChangeNoFly:
	case atPlace:
		c.Name = ZoneAt(spoken.Place)
	case !c.Remove:
		c.Name = s.freeZoneName()
	}
	switch {
	case c.Kind != intent.ChangeNoFly || c.Remove:
	case spoken.RadiusM != nil:
		c.RadiusM = *spoken.RadiusM
	case atPlace && isArea:
		c.Outlines = area.Outlines()
	default:
		return c, NoRadius
	}
	return c, s.object(c)
}

func (s *Site) locate(spot intent.Spot, position func(string, bool) (geo.Point, bool)) (geo.Point, Objection) {
	place, known := s.Place(spot.Place)
	point := place.Point
	switch {
	case known:
	case spot.Lat != nil && spot.Lon != nil:
		point = geo.Point{Lat: *spot.Lat, Lon: *spot.Lon}
	case len(spot.Vehicles) == 1:
		if point, known = position(spot.Vehicles[0], spot.Home); !known {
			return point, NoPosition
		}
	}
	bearing, _, offset := spot.Direction.Bearing()
	switch {
	case !point.Valid() || offset && (spot.DistanceM == nil || *spot.DistanceM > maxOffsetM):
		return point, NoSpot
	case offset:
		return point.Moved(bearing, *spot.DistanceM), ""
	}
	return point, ""
}

func (s *Site) freeZoneName() string {
	for number := 1; ; number++ {
		if name := NumberedZone(number); !slices.ContainsFunc(s.Zones, func(z Zone) bool { return z.Name == name }) {
			return name
		}
	}
}
