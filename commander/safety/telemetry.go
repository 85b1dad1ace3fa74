package safety

import "voiced/internal/plan"

func telemetryAge(s subject) []plan.Finding {
	return when(!s.status.Fresh(), plan.Finding{Code: plan.StaleTelemetry})
}
