package safety

import "voiced/internal/plan"

func ceiling(s subject) []plan.Finding {
	lessens := s.underWay() && s.To.HeightM < s.From.HeightM
	return when(s.vehicle.Flies() && s.Travels() && s.To.HeightM > s.limits.CeilingM && !lessens,
		plan.Finding{Code: plan.Ceiling, Limit: s.limits.CeilingM})
}
