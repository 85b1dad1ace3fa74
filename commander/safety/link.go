package safety

import "voiced/internal/plan"

func link(s subject) []plan.Finding {
	return when(!s.status.LinkUp, plan.Finding{Code: plan.LinkDown})
}
