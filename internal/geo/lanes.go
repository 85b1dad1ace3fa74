package geo

import (
	"math"
	"slices"

	"github.com/paulmach/orb"
)

// shortestLaneM drops the slivers where a line only clips a corner.
const shortestLaneM = 2

// Lanes covers the area with parallel lanes at most spacingM apart, in the order of travel, to and fro.
// They run the way that needs the fewest. There are none if more than limit would be needed.
func (a Area) Lanes(spacingM float64, limit int) (lanes []Segment) {
	f := a.narrowestFrame()
	low, high := a.span(f)
	lines := math.Ceil((high - low) / spacingM)
	if !(lines <= float64(limit)) {
		return nil
	}
	for line := range int(lines) {
		across := low + (high-low)*(float64(line)+0.5)/lines
		cuts := a.cuts(f, across)
		if line%2 == 1 {
			slices.Reverse(cuts)
		}
		for ; len(cuts) >= 2; cuts = cuts[2:] {
			if math.Abs(cuts[1]-cuts[0]) >= shortestLaneM {
				lanes = append(lanes, Segment{f.point(cuts[0], across), f.point(cuts[1], across)})
			}
		}
	}
	if len(lanes) > limit {
		return nil
	}
	return lanes
}

// frame measures metres along a direction and across it. It is linear in degrees, as an area's edges are.
type frame struct {
	origin      orb.Point
	east, north float64
	sin, cos    float64
}

func (f frame) measure(p Point) (along, across float64) {
	x, y := (p.Lon-f.origin[0])*f.east, (p.Lat-f.origin[1])*f.north
	return x*f.sin + y*f.cos, x*f.cos - y*f.sin
}

func (f frame) point(along, across float64) Point {
	return Point{f.origin[1] + (along*f.cos-across*f.sin)/f.north, f.origin[0] + (along*f.sin+across*f.cos)/f.east}
}

func (a Area) narrowestFrame() (best frame) {
	f := frame{origin: a.bound.Center()}
	f.east, f.north = metresPerDegree(f.origin[1])
	least := math.Inf(1)
	for degrees := range 180 {
		f.sin, f.cos = math.Sincos(float64(degrees) * math.Pi / 180)
		if low, high := a.span(f); high-low < least {
			best, least = f, high-low
		}
	}
	return best
}

func (a Area) span(f frame) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for edge := range a.edges() {
		_, across := f.measure(edge.From)
		low, high = min(low, across), max(high, across)
	}
	return low, high
}

// cuts lists, in order, where a line enters and leaves the area.
func (a Area) cuts(f frame, across float64) (cuts []float64) {
	for edge := range a.edges() {
		fromAlong, from := f.measure(edge.From)
		toAlong, to := f.measure(edge.To)
		if (from <= across) != (to <= across) {
			cuts = append(cuts, fromAlong+(toAlong-fromAlong)*(across-from)/(to-from))
		}
	}
	slices.Sort(cuts)
	return cuts
}
