package safety

import "voiced/internal/plan"

// ready takes the vehicle's own word that it should not set off: no fix, a busy dock, the weather.
func ready(s subject) []plan.Finding {
	return when(s.Travels() && s.status.Unready != "", plan.Finding{Code: plan.State, Detail: plan.Unready, Subject: s.status.Unready})
}
