package safety

import (
	"math"

	"voiced/internal/plan"
	"voiced/internal/site"
)

// keepIn wants the whole path inside one keep-in zone, if the site has any.
func keepIn(s subject) []plan.Finding {
	if !s.Travels() || !s.To.Valid() {
		return nil
	}
	var (
		path             = s.path()
		name             string
		startsIn, enters bool
		fromGap, toGap   = math.Inf(1), math.Inf(1)
	)
	for _, zone := range s.world.Site.Zones {
		if zone.Kind != site.KeepIn {
			continue
		}
		crossings, endsInside := zone.Crossings(path), zone.Contains(path.To)
		if endsInside && crossings == 0 {
			return nil
		}
		name, startsIn, enters = zone.Name, startsIn || zone.Contains(path.From), enters || endsInside && crossings == 1
		if crossings == 0 {
			toGap = min(toGap, zone.BoundaryDistance(path.To))
		}
		fromGap = min(fromGap, zone.BoundaryDistance(path.From))
	}
	lessens := s.underWay() && !startsIn && (enters || toGap < fromGap || s.descendsInPlace())
	return when(name != "" && !lessens, plan.Finding{Code: plan.KeepIn, Subject: name})
}
