package safety

import (
	"math"

	"voiced/internal/plan"
)

func ability(s subject) []plan.Finding {
	unable := !s.vehicle.Can(s.Action) ||
		!s.vehicle.Flies() && s.To.HeightM != s.From.HeightM ||
		math.Abs(s.Degrees) > 360
	return when(unable, plan.Finding{Code: plan.Unsupported, Subject: string(s.Action)})
}
