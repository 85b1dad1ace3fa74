package safety

import (
	"math"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/plan"
)

// battery wants enough charge to do every step so far, get home, and keep the reserve.
// Charge is taken to fall evenly over the vehicle's endurance, so the reserve must cover wind and load.
func battery(s subject) []plan.Finding {
	if !s.Travels() && s.Action != intent.Wait || s.Action == intent.Land {
		return nil
	}
	if s.status.BatteryPct == nil || s.status.Home == nil {
		return []plan.Finding{{Code: plan.Battery, Detail: plan.NotKnown}}
	}
	wayHome := func(from fleet.Pose) time.Duration {
		return plan.Step{From: from, To: fleet.Pose{Point: *s.status.Home}, CruiseMPS: s.vehicle.SpeedMPS}.Duration()
	}
	trip := wayHome(s.To)
	for _, step := range s.steps {
		trip += step.Duration()
	}
	needed := 100 * trip.Minutes() / s.vehicle.EnduranceMin
	if s.Action != intent.Return { // the reserve is there to be spent on a return
		needed += s.limits.ReservePct
	}
	// A step that is on the way home costs nothing extra, however low the battery.
	const detour = 1.02
	onTheWay := s.underWay() && wayHome(s.To) < wayHome(s.From) && trip.Seconds() <= detour*wayHome(s.steps[0].From).Seconds()
	return when(*s.status.BatteryPct < needed, plan.Finding{Code: plan.Battery, Limit: math.Ceil(needed), Advisory: onTheWay})
}
