package safety

import (
	"voiced/internal/intent"
	"voiced/internal/plan"
	"voiced/internal/site"
)

// ceiling covers the target, what the vehicle climbs to on the way, and what it would climb to for a return.
func ceiling(s subject) []plan.Finding {
	if !s.vehicle.Flies() || !s.Travels() || s.Action == intent.Land {
		return nil
	}
	limit := s.limits.CeilingM
	lessens := s.underWay() && s.To.HeightM < s.From.HeightM
	climbsThrough := s.Action != intent.Return && s.ClimbsOver() && s.CruiseM() > limit
	findings := when(s.To.HeightM > limit && !lessens || climbsThrough, plan.Finding{Code: plan.Ceiling, Limit: limit})
	switch {
	case s.ReturnM > limit:
		return append(findings, plan.Finding{Code: plan.Ceiling, Detail: plan.ReturnHeight, Limit: limit, Advisory: lessens})
	case s.ReturnM == 0 && s.vehicle.Protocol == site.DJI:
		// A Matrice 4 never reports it, so refusing would leave no way to command one that its pilot launched.
		return append(findings, plan.Finding{Code: plan.Ceiling, Detail: plan.NotKnown, Advisory: true})
	}
	return findings
}
