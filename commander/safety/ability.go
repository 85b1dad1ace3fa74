package safety

import (
	"math"

	"voiced/internal/plan"
)

func ability(s subject) []plan.Finding {
	switch {
	case s.vehicle.Watch:
		return []plan.Finding{{Code: plan.Unsupported, Detail: plan.Watched}}
	case s.status.Foreign:
		return []plan.Finding{{Code: plan.Unsupported, Detail: plan.Foreign}}
	case !s.vehicle.Takes(s.Action), !s.vehicle.Flies() && s.To.HeightM != s.From.HeightM, math.Abs(s.Degrees) > 360:
		return []plan.Finding{{Code: plan.Unsupported, Subject: string(s.Action)}}
	}
	return when(s.SpeedMPS != nil && !s.vehicle.TakesSpeed(*s.SpeedMPS), plan.Finding{Code: plan.Unsupported, Detail: plan.WholeSpeed})
}
