package safety

import (
	"math"
	"slices"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/plan"
)

// battery wants enough charge to do every step so far, get home, and keep the reserve.
// A search may outlast a battery, so only its next lane must be covered.
func battery(s subject) []plan.Finding {
	if !s.Travels() && s.Action != intent.Wait || s.Action == intent.Land {
		return nil
	}
	if s.status.BatteryPct == nil || s.status.Home == nil {
		return []plan.Finding{{Code: plan.Battery, Detail: plan.NotKnown}}
	}
	wayHome := func(from fleet.Pose) time.Duration { return plan.WayHome(s.vehicle, from, *s.status.Home) }
	trip := wayHome(s.To)
	for _, step := range s.steps {
		trip += step.Duration()
	}
	needed := plan.Charge(s.vehicle, trip)
	if s.Action != intent.Return { // the reserve is there to be spent on a return
		needed += s.limits.ReservePct
	}
	if slices.ContainsFunc(s.steps[:len(s.steps)-1], plan.Step.IsLane) {
		return when(*s.status.BatteryPct < needed, plan.Finding{Code: plan.Battery, Detail: plan.PartOnly, Advisory: true})
	}
	// A step that is on the way home costs nothing extra, however low the battery.
	const detour = 1.02
	onTheWay := s.underWay() && wayHome(s.To) < wayHome(s.From) && trip.Seconds() <= detour*wayHome(s.steps[0].From).Seconds()
	return when(*s.status.BatteryPct < needed, plan.Finding{Code: plan.Battery, Limit: math.Ceil(needed), Advisory: onTheWay})
}
