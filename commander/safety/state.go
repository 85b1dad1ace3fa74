package safety

import (
	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/plan"
)

func state(s subject) []plan.Finding {
	// A vehicle that has never reported has no state, and fails on telemetry.
	return when(s.Before != "" && !s.stateAllows(), plan.Finding{Code: plan.State, Detail: plan.Detail(s.Before)})
}

func (s subject) stateAllows() bool {
	parked := s.Before == fleet.Ground && s.vehicle.Flies()
	switch {
	case s.Action.IsCamera():
		return true
	case s.Before.Overridden():
		return false
	}
	switch s.Action {
	case intent.Takeoff:
		return s.Before == fleet.Ground
	case intent.Move, intent.SetHeight, intent.Turn:
		return s.Before.Still() && !parked
	case intent.Wait:
		return s.Before.Still()
	case intent.Return, intent.Land:
		return !parked
	default:
		return s.Before != fleet.Landing
	}
}
