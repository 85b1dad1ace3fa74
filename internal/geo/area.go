package geo

import (
	"iter"
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"github.com/paulmach/orb/project"
)

// Area is one or more polygons, which may have holes. Its boundary belongs to it.
type Area struct {
	polygons orb.MultiPolygon
	bound    orb.Bound
}

// NewArea takes polygons with closed rings of longitude and latitude.
func NewArea(polygons orb.MultiPolygon) Area { return Area{polygons, polygons.Bound()} }

// CircleCorners is how many a Circle has.
const CircleCorners = 48

// Circle is a polygon that encloses every point within a radius, and little more.
func Circle(centre Point, radiusM float64) Area {
	const corners = CircleCorners
	var ring orb.Ring
	for i := range corners + 1 {
		ring = append(ring, centre.Moved(360*float64(i%corners)/corners, radiusM/math.Cos(math.Pi/corners)).orb())
	}
	return NewArea(orb.MultiPolygon{{ring}})
}

// SquareMetres is the area's size on the ellipsoid.
func (a Area) SquareMetres() float64 {
	e := math.Sqrt(eccentricitySquared)
	equalArea := func(p orb.Point) orb.Point {
		sin := math.Sin(p[1] * math.Pi / 180)
		north := (1 - eccentricitySquared) * (sin/(1-eccentricitySquared*sin*sin) + math.Atanh(e*sin)/e) / 2
		return orb.Point{equatorM * (p[0] - a.bound.Min[0]) * math.Pi / 180, equatorM * north}
	}
	return planar.Area(project.MultiPolygon(a.polygons.Clone(), equalArea))
}

// Middle is a point inside the area: its centroid, if that is.
func (a Area) Middle() Point {
	centroid, _ := planar.CentroidArea(a.polygons)
	middle := Point{centroid[1], centroid[0]}
	if a.Contains(middle) {
		return middle
	}
	for _, lane := range a.Lanes(math.Sqrt(a.SquareMetres())/4, math.MaxInt16) {
		return lane.From.Moved(lane.From.Bearing(lane.To), lane.Length()/2)
	}
	return middle
}

// Outlines gives each polygon as its closed rings, the outer one first.
func (a Area) Outlines() [][][]Point {
	return mapCorners(a.polygons, func(p orb.Point) Point { return Point{p[1], p[0]} })
}

// AreaOf is the inverse of Outlines.
func AreaOf(outlines [][][]Point) Area {
	polygons := make(orb.MultiPolygon, len(outlines))
	for i, rings := range mapCorners(outlines, Point.orb) {
		for _, ring := range rings {
			polygons[i] = append(polygons[i], ring)
		}
	}
	return NewArea(polygons)
}

func mapCorners[P ~[]R, R ~[]From, From, To any](polygons []P, convert func(From) To) [][][]To {
	mapped := make([][][]To, len(polygons))
	for i, rings := range polygons {
		mapped[i] = make([][]To, len(rings))
		for j, ring := range rings {
			for _, corner := range ring {
				mapped[i][j] = append(mapped[i][j], convert(corner))
			}
		}
	}
	return mapped
}

// Near reports whether p is within a distance of the boundary. It is quick when p is far away.
func (a Area) Near(p Point, distanceM float64) bool {
	return a.bound.Intersects(p.around(distanceM)) && a.BoundaryDistance(p) <= distanceM
}

// around is a box that holds every point within a distance.
func (p Point) around(distanceM float64) orb.Bound {
	const leastMetresPerDegree = 110_000
	lat := distanceM / leastMetresPerDegree
	lon := lat / max(math.Cos(min(math.Abs(p.Lat)+lat, 90)*math.Pi/180), 1e-9)
	return orb.Bound{Min: orb.Point{p.Lon - lon, p.Lat - lat}, Max: orb.Point{p.Lon + lon, p.Lat + lat}}
}

func (p Point) orb() orb.Point { return orb.Point{p.Lon, p.Lat} }

// Contains reports whether p is in the area.
func (a Area) Contains(p Point) bool {
	return a.bound.Contains(p.orb()) && planar.MultiPolygonContains(a.polygons, p.orb())
}

func (a Area) edges() iter.Seq[Segment] {
	return func(yield func(Segment) bool) {
		for _, polygon := range a.polygons {
			for _, ring := range polygon {
				for i := 1; i < len(ring); i++ {
					if !yield(Segment{Point{ring[i-1][1], ring[i-1][0]}, Point{ring[i][1], ring[i][0]}}) {
						return
					}
				}
			}
		}
	}
}

// Crossings counts the different points at which s meets the boundary.
func (a Area) Crossings(s Segment) int {
	if !a.bound.Intersects(orb.LineString{s.From.orb(), s.To.orb()}.Bound()) {
		return 0
	}
	points := map[float64]bool{} // a corner is met by two edges
	for edge := range a.edges() {
		if share, crosses := crossing(s.From.orb(), s.To.orb(), edge.From.orb(), edge.To.orb()); crosses {
			points[math.Round(share*1e9)] = true
		}
	}
	return len(points)
}

// Overlaps reports whether two areas share any point.
func (a Area) Overlaps(b Area) bool {
	if !a.bound.Intersects(b.bound) {
		return false
	}
	for edge := range a.edges() {
		if b.Contains(edge.From) || b.Crossings(edge) > 0 {
			return true
		}
	}
	for edge := range b.edges() {
		if a.Contains(edge.From) {
			return true
		}
	}
	return false
}

// BoundaryDistance is the way from p, inside or outside, to the nearest boundary.
func (a Area) BoundaryDistance(p Point) float64 {
	nearest := math.Inf(1)
	for edge := range a.edges() {
		nearest = min(nearest, Segment{p, p}.Distance(edge))
	}
	return nearest
}
