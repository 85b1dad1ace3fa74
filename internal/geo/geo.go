// Package geo does geometry on WGS-84 positions, in metres and in degrees clockwise from north.
package geo

import (
	"math"

	"github.com/paulmach/orb"
	sphere "github.com/paulmach/orb/geo"
	"github.com/paulmach/orb/planar"
)

const (
	equatorM, flattening = 6378137, 1 / 298.257223563
	eccentricitySquared  = flattening * (2 - flattening)
	// flatUpToM is the distance within which the ground is treated as a plane.
	flatUpToM = 50_000
)

// Point is a position.
type Point struct {
	Lat float64 `json:"lat"`
	Lon float64 `json:"lon"`
}

// Valid reports whether p is on Earth and is not 0,0, which receivers give before they have a fix.
func (p Point) Valid() bool {
	return math.Abs(p.Lat) <= 90 && math.Abs(p.Lon) <= 180 && (math.Abs(p.Lat) > 1e-6 || math.Abs(p.Lon) > 1e-6)
}

// metresPerDegree is the ellipsoid's scale at a latitude. Treating it as constant
// along a path errs by under a centimetre over the few kilometres of a site.
func metresPerDegree(lat float64) (east, north float64) {
	return ellipsoidScale(equatorM, eccentricitySquared, lat)
}

func ellipsoidScale(radiusM, e2, lat float64) (east, north float64) {
	sin, cos := math.Sincos(lat * math.Pi / 180)
	w := math.Sqrt(1 - e2*sin*sin)
	return radiusM * cos / w * math.Pi / 180, radiusM * (1 - e2) / (w * w * w) * math.Pi / 180
}

// toward gives q as metres east and north of p.
func (p Point) toward(q Point) orb.Point {
	east, north := metresPerDegree((p.Lat + q.Lat) / 2)
	return orb.Point{math.Remainder(q.Lon-p.Lon, 360) * east, (q.Lat - p.Lat) * north}
}

// Distance is the way from p to q.
func (p Point) Distance(q Point) float64 {
	offset := p.toward(q)
	if flat := math.Hypot(offset[0], offset[1]); flat < flatUpToM {
		return flat
	}
	return p.farDistance(q)
}

// farDistance uses Lambert's formula, which errs by metres over thousands of kilometres.
func (p Point) farDistance(q Point) float64 {
	reduced := func(lat float64) float64 { return math.Atan((1 - flattening) * math.Tan(lat*math.Pi/180)) }
	square := func(x float64) float64 { return x * x }
	a, b := reduced(p.Lat), reduced(q.Lat)
	mean, half := (a+b)/2, (b-a)/2
	haversine := min(square(math.Sin(half))+math.Cos(a)*math.Cos(b)*square(math.Sin((q.Lon-p.Lon)*math.Pi/360)), 1-1e-12)
	arc := 2 * math.Asin(math.Sqrt(haversine))
	x := (arc - math.Sin(arc)) * square(math.Sin(mean)*math.Cos(half)) / (1 - haversine)
	y := (arc + math.Sin(arc)) * square(math.Cos(mean)*math.Sin(half)) / max(haversine, 1e-24)
	return equatorM * (arc - flattening/2*(x+y))
}

// Bearing is the direction from p to q, from 0 up to 360.
func (p Point) Bearing(q Point) float64 {
	offset := p.toward(q)
	if math.Hypot(offset[0], offset[1]) >= flatUpToM {
		return math.Mod(sphere.Bearing(p.orb(), q.orb())+360, 360)
	}
	return math.Mod(math.Atan2(offset[0], offset[1])*180/math.Pi+360, 360)
}

// Moved is the point at a bearing and distance from p.
func (p Point) Moved(bearing, distance float64) Point {
	sin, cos := math.Sincos(bearing * math.Pi / 180)
	_, north := metresPerDegree(p.Lat)
	east, north := metresPerDegree(p.Lat + distance*cos/north/2)
	return Point{p.Lat + distance*cos/north, math.Remainder(p.Lon+distance*sin/east, 360)}
}

// Segment is a straight path. Its ends may be the same point.
type Segment struct {
	From Point `json:"from"`
	To   Point `json:"to"`
}

// Length is the way from one end to the other.
func (s Segment) Length() float64 { return s.From.Distance(s.To) }

// Distance is the least gap between two segments, which is zero if they cross.
func (s Segment) Distance(t Segment) float64 {
	a, b, c, d := orb.Point{}, s.From.toward(s.To), s.From.toward(t.From), s.From.toward(t.To)
	if _, crosses := crossing(a, b, c, d); crosses {
		return 0
	}
	return min(
		planar.DistanceFromSegment(a, b, c), planar.DistanceFromSegment(a, b, d),
		planar.DistanceFromSegment(c, d, a), planar.DistanceFromSegment(c, d, b))
}

// crossing returns how far along a→b, from 0 to 1, it meets c→d.
func crossing(a, b, c, d orb.Point) (share float64, crosses bool) {
	cross := func(p, q, r, s orb.Point) float64 { return (q[0]-p[0])*(s[1]-r[1]) - (q[1]-p[1])*(s[0]-r[0]) }
	denominator := cross(a, b, c, d)
	if denominator == 0 {
		return 0, false
	}
	share, other := cross(a, c, c, d)/denominator, cross(a, c, a, b)/denominator
	return share, share >= 0 && share <= 1 && other >= 0 && other <= 1
}
