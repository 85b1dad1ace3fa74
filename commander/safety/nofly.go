package safety

import (
	"voiced/internal/plan"
	"voiced/internal/site"
)

func noFly(s subject) (findings []plan.Finding) {
	if !s.vehicle.Flies() || !s.Travels() || !s.To.Valid() {
		return nil
	}
	path := s.path()
	for _, zone := range s.world.Site.Zones {
		if zone.Kind != site.NoFly {
			continue
		}
		crossings, endsInside := zone.Crossings(path), zone.Contains(path.To)
		if s.underWay() && zone.Contains(path.From) {
			nearsEdge := crossings == 0 && zone.BoundaryDistance(path.To) < zone.BoundaryDistance(path.From)
			if s.descendsInPlace() || nearsEdge || crossings == 1 && !endsInside {
				continue
			}
		}
		switch {
		case endsInside:
			findings = append(findings, plan.Finding{Code: plan.NoFly, Subject: zone.Name})
		case crossings > 0:
			findings = append(findings, plan.Finding{Code: plan.NoFly, Subject: zone.Name, Detail: plan.OnPath})
		}
	}
	return findings
}
