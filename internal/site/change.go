package site

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/numeral"
)

// Bounds on what voice may add.
const (
	minZoneRadiusM, maxZoneRadiusM = 5, 20_000
	maxOffsetM                     = 100_000
	maxChanges                     = 1000
)

// Change is a change made by voice, with every value resolved. The journal keeps it.
type Change struct {
	Kind   intent.ChangeKind `json:"kind"`
	Remove bool              `json:"remove,omitempty"`
	// Name is that of the place or zone.
	Name  string    `json:"name,omitempty"`
	Point geo.Point `json:"point,omitzero"`
	// A zone is a circle round Point, or else has the Outlines that its area had when it was made.
	RadiusM  float64         `json:"radius_m,omitempty"`
	Outlines [][][]geo.Point `json:"outlines,omitempty"`
	HeightM  float64         `json:"height_m,omitempty"`
}

// Key is the same for changes that replace one another.
func (c Change) Key() string { return string(c.Kind) + "/" + c.Name }

// Zone is the no-fly zone that the change makes.
func (c Change) Zone() Zone {
	if c.Outlines != nil {
		return Zone{c.Name, NoFly, geo.AreaOf(c.Outlines)}
	}
	return Zone{c.Name, NoFly, geo.Circle(c.Point, c.RadiusM)}
}

// ZoneAt names a no-fly zone round a place.
func ZoneAt(place string) string { return place + "禁飞区" }

// NumberedZone names a no-fly zone that is round no place.
func NumberedZone(number int) string { return numeral.Spell(float64(number)) + "号临时禁飞区" }

// Objection is why a change cannot be made.
type Objection string

// The objections.
const (
	BadName      Objection = "bad_name"
	NameTaken    Objection = "name_taken"
	SoundsAlike  Objection = "sounds_alike"
	NoSpot       Objection = "no_spot"
	NoPosition   Objection = "no_position"
	NoRadius     Objection = "no_radius"
	BadRadius    Objection = "bad_radius"
	AboveCeiling Objection = "above_ceiling"
	BelowFloor   Objection = "below_floor"
	// Filed means that the site file sets it, and so voice cannot lift it.
	Filed          Objection = "filed"
	NothingToUndo  Objection = "nothing_to_undo"
	TooManyChanges Objection = "too_many_changes"
)

// AsFiled is the site without the changes made by voice.
func (s *Site) AsFiled() *Site { return cmp.Or(s.filed, s) }

// object says why a change cannot be made, or nothing if it can.
func (s *Site) object(c Change) Objection {
	filed, inForce := s.AsFiled(), slices.ContainsFunc(s.Changes, func(old Change) bool { return old.Key() == c.Key() })
	switch {
	case c.Remove && inForce:
	case c.Remove && filed.sets(c):
		return Filed
	case c.Remove:
		return NothingToUndo
	case len(s.Changes) >= maxChanges:
		return TooManyChanges
	case c.Kind == intent.ChangeCeiling && c.HeightM > filed.Limits.CeilingM:
		return AboveCeiling
	case c.Kind == intent.ChangeCeiling && c.HeightM < max(filed.Limits.FloorM, 1):
		return BelowFloor
	case c.Kind == intent.ChangeNoFly && c.Outlines == nil && (c.RadiusM < minZoneRadiusM || c.RadiusM > maxZoneRadiusM):
		return BadRadius
	case c.Kind != intent.ChangePlace:
	case checkName(c.Name) != nil || strings.ContainsFunc(c.Name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }):
		return BadName
	case s.sets(c):
		return NameTaken
	}
	return ""
}

// sets reports whether the site already has what a change is about.
func (s *Site) sets(c Change) bool {
	same := func(name string) bool { return foldName(name) == foldName(c.Name) }
	switch c.Kind {
	case intent.ChangePlace:
		return slices.ContainsFunc(s.Destinations(), func(p Place) bool { return same(p.Name) || slices.ContainsFunc(p.Aliases, same) })
	case intent.ChangeNoFly:
		return slices.ContainsFunc(s.Zones, func(z Zone) bool { return z.Kind == NoFly && (same(z.Name) || z.Contains(c.Point)) })
	default:
		return true
	}
}

// With returns the site after more changes. Whatever they say, no zone or limit of the files is lifted,
// and a place that the files have keeps their position.
func (s *Site) With(changes ...Change) *Site {
	filed := s.AsFiled()
	changed := *filed
	changed.filed, changed.Changes = filed, slices.Clone(s.Changes)
	for _, c := range changes {
		changed.Changes = slices.DeleteFunc(changed.Changes, func(old Change) bool { return old.Key() == c.Key() })
		if !c.Remove {
			changed.Changes = append(changed.Changes, c)
		}
	}
	changed.Places, changed.Zones = slices.Clip(filed.Places), slices.Clip(filed.Zones)
	taken := map[string]bool{}
	for _, place := range filed.named {
		for _, name := range append([]string{place.Name}, place.Aliases...) {
			taken[foldName(name)] = true
		}
	}
	for _, c := range changed.Changes {
		switch {
		case c.Kind == intent.ChangeCeiling:
			changed.Limits.CeilingM = min(c.HeightM, filed.Limits.CeilingM)
		case c.Kind == intent.ChangeNoFly:
			changed.Zones = append(changed.Zones, c.Zone())
		case !taken[foldName(c.Name)]:
			changed.Places = append(changed.Places, Place{Name: c.Name, Point: c.Point})
		}
	}
	changed.indexPlaces()
	return &changed
}
