package safety

import (
	"voiced/internal/intent"
	"voiced/internal/plan"
)

func withinRange(s subject) []plan.Finding {
	if !s.Travels() || s.Action == intent.Land {
		return nil
	}
	home, beyond := s.status.Home, plan.Finding{Code: plan.Range, Limit: s.limits.RangeM}
	switch {
	case home == nil:
		return []plan.Finding{{Code: plan.Range, Detail: plan.NotKnown}}
	case !s.To.Valid(), s.DistanceM > 4*s.limits.RangeM: // a move can be long enough to go round the Earth
		return []plan.Finding{beyond}
	}
	distance := home.Distance(s.To.Point)
	lessens := s.underWay() && (distance < home.Distance(s.From.Point) || s.descendsInPlace())
	return when(distance > s.limits.RangeM && !lessens, beyond)
}
