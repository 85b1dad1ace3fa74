package geo

import (
	"iter"
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

// Area is one or more polygons, which may have holes. Its boundary belongs to it.
type Area struct {
	polygons orb.MultiPolygon
	bound    orb.Bound
}

// NewArea takes polygons with closed rings of longitude and latitude.
func NewArea(polygons orb.MultiPolygon) Area { return Area{polygons, polygons.Bound()} }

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

// BoundaryDistance is the way from p, inside or outside, to the nearest boundary.
func (a Area) BoundaryDistance(p Point) float64 {
	nearest := math.Inf(1)
	for edge := range a.edges() {
		nearest = min(nearest, Segment{p, p}.Distance(edge))
	}
	return nearest
}
