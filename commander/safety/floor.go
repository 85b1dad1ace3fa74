package safety

import (
	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/plan"
)

// floor keeps a drone from being flown into the ground. It knows nothing of terrain, beyond a place's minimum height.
func floor(s subject) []plan.Finding {
	if !s.vehicle.Flies() || !s.Travels() || s.Action.IsRecovery() || !s.To.Valid() || s.Before == fleet.Ground && s.Action == intent.Move {
		return nil
	}
	place, _ := s.world.Site.Place(s.Place)
	lowest := max(s.limits.FloorM, place.MinHeightM)
	lessens := s.underWay() && s.LengthM() < 1 && s.To.HeightM > s.From.HeightM
	return when((s.To.HeightM < lowest || s.To.HeightM <= 0) && !lessens, plan.Finding{Code: plan.Floor, Limit: lowest})
}
