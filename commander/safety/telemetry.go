package safety

import (
	"time"

	"voiced/internal/plan"
)

// maxTelemetryAge allows two reports at the protocol's 1 Hz to be lost.
const maxTelemetryAge = 3 * time.Second

// Fresh reports whether the vehicle's telemetry can be relied on.
func (s Status) Fresh() bool { return s.State != "" && s.Age <= maxTelemetryAge }

func telemetryAge(s subject) []plan.Finding {
	return when(!s.status.Fresh(), plan.Finding{Code: plan.StaleTelemetry})
}
