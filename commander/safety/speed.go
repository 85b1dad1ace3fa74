package safety

import "voiced/internal/plan"

func speed(s subject) []plan.Finding {
	return when(s.SpeedMPS != nil && (*s.SpeedMPS <= 0 || *s.SpeedMPS > s.limits.MaxSpeedMPS),
		plan.Finding{Code: plan.Speed, Limit: s.limits.MaxSpeedMPS})
}
