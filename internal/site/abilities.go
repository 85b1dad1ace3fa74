package site

import (
	"cmp"
	"math"
	"time"

	"voiced/internal/intent"
)

const (
	djiLeastCruiseM, djiUsualReturnM = 20, 100
	// DJIFastestMPS is the most that a command can ask for.
	DJIFastestMPS = 15
)

// Takes reports whether the vehicle's protocol has an action. One that it lacks is never approximated.
func (v Vehicle) Takes(action intent.Action) bool {
	switch {
	case !v.Can(action):
		return false
	case action == intent.Turn:
		return v.Protocol == JSON
	case action == intent.SetSpeed:
		return v.Protocol == JSON || v.Protocol == MAVLink
	case v.Protocol == DJI && (action == intent.Land || action.IsCamera() && v.Gateway == RCPlus2):
		return v.DRC.Address != ""
	}
	return v.Protocol != VDA5050 || !action.IsCamera()
}

// TakesSpeed reports whether the protocol can carry a speed exactly.
func (v Vehicle) TakesSpeed(mps float64) bool {
	return v.Protocol != DJI || mps == math.Round(mps) && mps <= DJIFastestMPS
}

// LeastCruiseM is the height to which the vehicle climbs before it goes anywhere, whatever it is told.
func (v Vehicle) LeastCruiseM() float64 {
	if v.Protocol == DJI {
		return djiLeastCruiseM
	}
	return 0
}

// TakeoffReturnM is the return height that a take-off sets, or zero if it sets none.
// Unless one is given it is as high as allowed, to clear what voiced cannot see.
func (v Vehicle) TakeoffReturnM(limits Limits) float64 {
	if v.Protocol != DJI {
		return 0
	}
	return cmp.Or(math.Ceil(v.ReturnHeightM), max(djiLeastCruiseM, min(djiUsualReturnM, math.Floor(limits.CeilingM))))
}

// Slack is how much longer than its flying an order may take. A dock must open, and wake its aircraft.
func (v Vehicle) Slack() time.Duration {
	if v.Protocol == DJI {
		return 2 * time.Minute
	}
	return 30 * time.Second
}
