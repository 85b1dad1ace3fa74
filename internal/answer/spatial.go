package answer

import (
	"cmp"
	"slices"

	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/phrase"
	"voiced/internal/site"
)

const (
	usualNearbyM = 500
	// aroundPlaceM stands in for the extent of a place that is only a point.
	aroundPlaceM = 100
	maxNearby    = 100
)

func (q question) position() (line phrase.Line) {
	places := q.places()
	if len(places) == 0 || len(q.named()) > 0 {
		return q.each(func(s phrase.Sighting) phrase.Line {
			if q.Has(intent.Coordinates) {
				return phrase.Dictate(s.Vehicle.Spoken(), s.Point)
			}
			return q.words.Position(s)
		})
	}
	from, known := q.home()
	if len(places) > 1 {
		places, from, known = places[:1], places[1], true
	}
	if others := q.otherPlaces(places[0], 1); !known && len(others) > 0 {
		from = others[0]
	}
	if q.Has(intent.Coordinates) {
		return phrase.Dictate(places[0].Name, places[0].Point)
	}
	return phrase.Lies(places[0].Name, phrase.Whereabouts{From: from, Point: places[0].Point})
}

func (q question) distance() phrase.Line {
	places := q.places()
	heard, unheard := q.subjects()
	home, homeKnown := q.home()
	switch {
	case len(places) > 1:
		return phrase.Apart(places[0], places[1])
	case len(q.named()) == 0 && len(places) == 0 && !q.Has(intent.Home):
		return phrase.Split(phrase.WhichPlace)
	case len(q.named()) == 0 && len(places) == 1 && !homeKnown:
		return phrase.Split(phrase.NoHome)
	case len(q.named()) == 0 && len(places) == 1:
		return phrase.Apart(home, places[0])
	case len(places) == 0 && len(q.named()) == 2 && !q.Has(intent.Home):
		if len(unheard) > 0 {
			return q.words.Unheard(unheard)
		}
		return slices.Concat(phrase.Apart(heard[0].Landmark(), heard[1].Landmark()), heard[0].Caveat(), heard[1].Caveat())
	}
	return q.each(func(s phrase.Sighting) phrase.Line {
		switch {
		case len(places) == 1:
			return phrase.Apart(s.Landmark(), places[0])
		case s.Home == nil:
			return phrase.Split(phrase.NoHome)
		}
		return phrase.Apart(s.Landmark(), phrase.Landmark{Name: phrase.Home, Point: *s.Home})
	})
}

// around answers about the place or vehicle named, or else about home.
func (q question) around(words func(centre phrase.Landmark) phrase.Line) phrase.Line {
	home, homeKnown := q.home()
	switch places := q.places(); {
	case len(places) > 0:
		return words(places[0])
	case len(q.named()) > 0 && !q.Has(intent.Home):
		return q.each(func(s phrase.Sighting) phrase.Line { return words(s.Landmark()) })
	case !q.Has(intent.Home):
		return phrase.Split(phrase.WhichPlace)
	case !homeKnown:
		return phrase.Split(phrase.NoHome)
	}
	return words(home)
}

func (q question) otherPlaces(centre phrase.Landmark, count int) (others []phrase.Landmark) {
	for _, place := range q.Site.Nearest(centre.Point, count+1) {
		if place.Name != centre.Name && len(others) < count {
			others = append(others, phrase.Landmark{Name: place.Name, Point: place.Point})
		}
	}
	return others
}

// otherVehicles are in order of their distance. Vehicles named beside a place are the ones to choose from.
func (q question) otherVehicles(centre phrase.Landmark) []phrase.Sighting {
	others, _ := q.fleet()
	if len(q.Places) > 0 {
		others, _ = q.subjects()
	}
	others = slices.DeleteFunc(others, func(s phrase.Sighting) bool { return s.Vehicle.Spoken() == centre.Name })
	slices.SortStableFunc(others, func(a, b phrase.Sighting) int { return cmp.Compare(centre.Distance(a.Point), centre.Distance(b.Point)) })
	return others
}

func (q question) nearest() phrase.Line {
	wantsPlace := q.Has(intent.AnyPlace) || len(q.Places) == 0 && !q.Has(intent.AnyVehicle) && !q.Has(intent.Drones)
	return q.around(func(centre phrase.Landmark) phrase.Line {
		if wantsPlace {
			for _, place := range q.otherPlaces(centre, 1) {
				return phrase.Nearest(centre, place)
			}
			return phrase.Split(phrase.NoPlaces)
		}
		for _, s := range q.otherVehicles(centre) {
			return append(phrase.Nearest(centre, s.Landmark()), s.Caveat()...)
		}
		return phrase.Split(phrase.NoVehicles)
	})
}

func (q question) nearby() phrase.Line {
	radius := *cmp.Or(q.RadiusM, new(float64(usualNearbyM)))
	onlyVehicles := !q.Has(intent.AnyPlace) && (q.Has(intent.AnyVehicle) || q.Has(intent.Drones) && len(q.named()) == 0)
	return q.around(func(centre phrase.Landmark) phrase.Line {
		var found, places []phrase.Landmark
		var caveats phrase.Line
		for _, s := range q.otherVehicles(centre) {
			if centre.Distance(s.Point) <= radius && !q.Has(intent.AnyPlace) {
				found, caveats = append(found, s.Landmark()), append(caveats, s.Caveat()...)
			}
		}
		if !onlyVehicles {
			places = q.otherPlaces(centre, maxNearby)
		}
		found = append(slices.DeleteFunc(slices.Clone(places), func(l phrase.Landmark) bool { return centre.Distance(l.Point) > radius }), found...)
		line := append(phrase.Around(centre, radius, found), caveats...)
		if len(found) == 0 && len(places) > 0 {
			line = append(line, phrase.Nearest(centre, places[0])...)
		}
		return line
	})
}

func (q question) inArea() phrase.Line {
	places := q.places()
	if len(places) == 0 {
		return phrase.Split(phrase.WhichPlace)
	}
	region := phrase.Region{Name: places[0].Name}
	zone, isZone := q.Site.Area(region.Name)
	if !isZone {
		region.RadiusM, zone.Area = aroundPlaceM, geo.Circle(places[0].Point, aroundPlaceM)
	}
	if len(q.named()) > 0 && !q.Has(intent.AnyVehicle) || len(q.named()) == 1 {
		return q.each(func(s phrase.Sighting) phrase.Line {
			return q.words.Within(s.Vehicle.ID, region, zone.Contains(s.Point))
		})
	}
	heard, unheard := q.subjects()
	var inside []string
	for _, s := range heard {
		if zone.Contains(s.Point) {
			inside = append(inside, s.Vehicle.ID)
		}
	}
	// A vehicle that is not reporting may have come or gone since.
	silent := slices.DeleteFunc(heard, func(s phrase.Sighting) bool { return s.Fresh() })
	return slices.Concat(q.words.Occupants(region, inside), tell(silent, func(phrase.Sighting) phrase.Line { return nil }), q.words.Unheard(unheard))
}

func (q question) areaSize() phrase.Line {
	if len(q.Places) == 0 {
		return phrase.Split(phrase.WhichPlace)
	}
	if zone, isZone := q.Site.Area(q.Places[0]); isZone {
		return phrase.Size(q.Places[0], zone.SquareMetres())
	}
	return phrase.OnlyAPoint(q.Places[0])
}

func (q question) zone() phrase.Line {
	if len(q.Places) == 0 && len(q.named()) == 0 {
		return q.words.Restrictions()
	}
	return q.around(func(at phrase.Landmark) phrase.Line {
		var airspace phrase.Airspace
		var keptIn, anyKeepIn bool
		area, isArea := q.Site.Area(at.Name)
		for _, zone := range q.Site.Zones {
			switch {
			case zone.Kind == site.KeepIn:
				anyKeepIn, keptIn = true, keptIn || zone.Contains(at.Point)
			case zone.Kind != site.NoFly:
			case zone.Contains(at.Point):
				airspace.Inside = zone.Name
			case isArea && zone.Overlaps(area.Area):
				airspace.Overlapped = zone.Name
			}
		}
		airspace.OutsideKeepIn = anyKeepIn && !keptIn
		return airspace.Words(at.Name)
	})
}
