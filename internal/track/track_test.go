package track

import (
	"math"
	"testing"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/plan"
	"voiced/internal/testenv"
)

func TestSortiesRunFromGroundToGround(t *testing.T) {
	s, now := testenv.Parked(testenv.Site(t)), time.Now()
	pad := s.Vehicles["uav-1"].Point
	var sampler Sampler
	var fixes []Fix
	stay := func(seconds int, northM, heightM float64) {
		testenv.Alter(s, "uav-1", func(v *plan.Status) {
			v.Point, v.HeightM, v.State = pad.Moved(0, northM), heightM, map[bool]fleet.State{true: fleet.Hover, false: fleet.Ground}[heightM > 0]
		})
		for range seconds {
			now = now.Add(time.Second)
			fixes = append(fixes, sampler.Sample(s, now)...)
		}
	}
	stay(600, 0, 0)
	stay(1, 0, 30)
	stay(60, 100, 50)
	stay(600, 0, 0)
	stay(5, 40, 20)
	sampler = Sampler{} // a restart
	stay(5, 80, 20)

	sorties := Sorties(fixes)
	if len(sorties) != 2 || len(fixes) > 25 {
		t.Fatalf("%d fixes gave %v", len(fixes), sorties)
	}
	length, highest := sorties[0].Extent()
	if took := sorties[0].End().Time.Sub(sorties[0][0].Time); took != 62*time.Second || math.Abs(length-200) > 0.1 || highest != 50 || !sorties[0].End().Grounded {
		t.Errorf("the first took %v for %v m, up to %v", took, length, highest)
	}
	if length, _ = sorties[1].Extent(); math.Abs(length-80) > 0.1 || sorties[1].End().Grounded {
		t.Errorf("the second is %v", sorties[1])
	}
}
