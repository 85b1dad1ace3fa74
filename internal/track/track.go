// Package track samples where vehicles have been, and finds their sorties. It does no I/O and reads no clock.
package track

import (
	"math"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/plan"
)

const (
	// A vehicle that is out is sampled when it has moved this far, and now and then if it has not.
	leastMoveM  = 3
	longestRest = 15 * time.Second
	// After this long with no fix, what follows is another sortie.
	longestGap = 10 * time.Minute
)

// Fix is one position of a vehicle.
type Fix struct {
	Vehicle    string    `json:"vehicle"`
	Time       time.Time `json:"time"`
	Lat        float64   `json:"lat"`
	Lon        float64   `json:"lon"`
	HeightM    float64   `json:"height_m"`
	BatteryPct *float64  `json:"battery_pct,omitempty"`
	// Grounded is set on the fixes just before and just after a sortie.
	Grounded bool `json:"grounded,omitempty"`
}

// Pose is where the vehicle was.
func (f Fix) Pose() (pose fleet.Pose) {
	pose.Lat, pose.Lon, pose.HeightM = f.Lat, f.Lon, f.HeightM
	return pose
}

// Sampler picks the fixes worth keeping. The zero value is ready, and is not for concurrent use.
type Sampler struct {
	// last is the latest fix that was kept, or the latest on the ground.
	last map[string]Fix
}

// Sample returns the fixes to keep of this moment.
func (s *Sampler) Sample(situation plan.Situation, now time.Time) (fixes []Fix) {
	if s.last == nil {
		s.last = map[string]Fix{}
	}
	for _, v := range situation.Site.Vehicles {
		status := situation.Vehicles[v.ID]
		if !status.Fresh() {
			continue
		}
		fix := Fix{v.ID, now.Add(-status.Age), status.Lat, status.Lon, status.HeightM, status.BatteryPct, status.State == fleet.Ground}
		last, known := s.last[v.ID]
		moved := math.Hypot(status.Distance(last.Pose().Point), fix.HeightM-last.HeightM) >= leastMoveM
		switch {
		case fix.Grounded && last.Grounded:
		case last.Grounded:
			fixes = append(fixes, last, fix)
		case !known || fix.Grounded || moved || fix.Time.Sub(last.Time) >= longestRest:
			fixes = append(fixes, fix)
		default:
			continue
		}
		s.last[v.ID] = fix
	}
	return fixes
}

// Sortie is one vehicle's fixes from leaving the ground, or first being seen out, to being back on it or last seen.
type Sortie []Fix

// Sorties takes fixes in the order in which they were kept.
func Sorties(fixes []Fix) (sorties []Sortie) {
	open, parked := map[string]int{}, map[string]Fix{}
	for _, fix := range fixes {
		i, isOut := open[fix.Vehicle]
		if isOut && fix.Time.Sub(sorties[i].End().Time) > longestGap {
			delete(open, fix.Vehicle)
			isOut = false
		}
		switch start, wasParked := parked[fix.Vehicle]; {
		case isOut:
			sorties[i] = append(sorties[i], fix)
		case fix.Grounded:
		case wasParked && fix.Time.Sub(start.Time) <= longestGap:
			open[fix.Vehicle], sorties = len(sorties), append(sorties, Sortie{start, fix})
		default:
			open[fix.Vehicle], sorties = len(sorties), append(sorties, Sortie{fix})
		}
		if delete(parked, fix.Vehicle); fix.Grounded {
			delete(open, fix.Vehicle)
			parked[fix.Vehicle] = fix
		}
	}
	return sorties
}

// End is the last fix.
func (s Sortie) End() Fix { return s[len(s)-1] }

// Extent gives the length of the track over the ground, and its greatest height.
func (s Sortie) Extent() (lengthM, highestM float64) {
	for i, fix := range s {
		lengthM, highestM = lengthM+s[max(0, i-1)].Pose().Distance(fix.Pose().Point), max(highestM, fix.HeightM)
	}
	return lengthM, highestM
}
