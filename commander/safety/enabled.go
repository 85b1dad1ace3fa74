package safety

import "voiced/internal/plan"

func enabled(s subject) []plan.Finding {
	return when(!s.world.Enabled, plan.Finding{Code: plan.Disabled})
}
