package geo

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/paulmach/orb"
)

func TestDistanceMatchesTheEllipsoid(t *testing.T) {
	// The lengths of a degree at 30° on WGS-84 are 110,852 m and 96,486 m.
	north := Point{Lat: 29.995, Lon: 100}.Distance(Point{Lat: 30.005, Lon: 100})
	east := Point{Lat: 30, Lon: 179.995}.Distance(Point{Lat: 30, Lon: -179.995})
	if math.Abs(north-1108.52) > 0.01 || math.Abs(east-964.86) > 0.01 {
		t.Errorf("north %v, east %v", north, east)
	}
}

func TestMovedInvertsDistanceAndBearing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		from, bearing, distance := Point{Lat: random.Float64()*120 - 60, Lon: random.Float64()*360 - 180}, 1+random.Float64()*358, 1+random.Float64()*10000
		if to := from.Moved(bearing, distance); math.Abs(from.Distance(to)-distance) > 0.01 || math.Abs(from.Bearing(to)-bearing) > 0.001 {
			t.Fatalf("%v by %v m at %v° gives %v", from, distance, bearing, to)
		}
	}
}

func TestAreaWithAHole(t *testing.T) {
	square := func(low, high float64) orb.Ring {
		return orb.Ring{{low, low}, {high, low}, {high, high}, {low, high}, {low, low}}
	}
	area, at := NewArea(orb.MultiPolygon{{square(10, 14), square(11, 13)}}), func(lat, lon float64) Point { return Point{Lat: lat, Lon: lon} }
	if !area.Contains(at(10.5, 12)) || !area.Contains(at(10, 12)) || area.Contains(at(12, 12)) || area.Contains(at(9, 12)) {
		t.Error("containment is wrong")
	}
	for segment, want := range map[Segment]int{
		{From: at(9, 12), To: at(15, 12)}: 4, {From: at(9, 9), To: at(10.5, 10.5)}: 1, {From: at(9, 11), To: at(11, 9)}: 1, {From: at(9, 9), To: at(9, 15)}: 0,
	} {
		if got := area.Crossings(segment); got != want {
			t.Errorf("%v crosses %d times, want %d", segment, got, want)
		}
	}
}

func TestSegmentDistance(t *testing.T) {
	p := Point{Lat: 30, Lon: 100}
	road := Segment{From: p.Moved(270, 100), To: p.Moved(90, 100)}
	crossing, apart := road.Distance(Segment{From: p.Moved(0, 50), To: p.Moved(180, 50)}), road.Distance(Segment{From: p.Moved(0, 50), To: p.Moved(0, 20)})
	if crossing != 0 || math.Abs(apart-20) > 0.01 {
		t.Errorf("crossing %v, apart %v", crossing, apart)
	}
}
