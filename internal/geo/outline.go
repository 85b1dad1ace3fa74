package geo

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

const (
	maxCorners = 100_000
	// maxComparisons bounds the search for crossings, which a zigzag makes quadratic.
	maxComparisons = 100_000_000
)

// CheckedArea makes an area of outlines that someone drew. It closes rings, and refuses any polygon whose inside is in doubt.
func CheckedArea(outlines [][][]Point) (Area, error) {
	area := AreaOf(outlines)
	for _, polygon := range area.polygons {
		if len(polygon) == 0 {
			return Area{}, errors.New("a polygon has no outline")
		}
		for i, ring := range polygon {
			if ring = slices.Compact(ring); len(ring) > 0 && ring[0] != ring[len(ring)-1] {
				ring = append(ring, ring[0])
			}
			polygon[i] = ring
		}
		if err := checkPolygon(polygon); err != nil {
			return Area{}, err
		}
	}
	return NewArea(area.polygons), nil
}

func checkPolygon(polygon orb.Polygon) error {
	var edges []orb.LineString
	for _, ring := range polygon {
		for i := 1; i < len(ring); i++ {
			if math.Abs(ring[i][0]-ring[i-1][0]) > 180 {
				return errors.New("an outline crosses the 180th meridian")
			}
			edges = append(edges, orb.LineString(ring[i-1:i+1]))
		}
	}
	if len(edges) > maxCorners || len(edges)*len(polygon) > maxComparisons {
		return fmt.Errorf("a polygon has more than the limit of %d corners, or too many holes", maxCorners)
	}
	if err := findCrossing(edges); err != nil {
		return err
	}
	for i, ring := range polygon {
		if len(ring) < 4 || math.Abs(planar.Area(ring)) < 1e-13 {
			return errors.New("an outline encloses nothing")
		}
		if i > 0 && !planar.RingContains(polygon[0], ring[0]) {
			return fmt.Errorf("hole %d lies outside its polygon; separate areas need a multi-polygon", i)
		}
	}
	return nil
}

// findCrossing sweeps from west to east. Edges that only touch do not cross.
func findCrossing(edges []orb.LineString) error {
	west := func(e orb.LineString) float64 { return min(e[0][0], e[1][0]) }
	side := func(e orb.LineString, p orb.Point) float64 {
		return (e[1][0]-e[0][0])*(p[1]-e[0][1]) - (e[1][1]-e[0][1])*(p[0]-e[0][0])
	}
	straddles := func(e, f orb.LineString) bool {
		return !slices.Contains(e, f[0]) && !slices.Contains(e, f[1]) && side(e, f[0])*side(e, f[1]) < 0
	}
	slices.SortFunc(edges, func(a, b orb.LineString) int { return cmp.Compare(west(a), west(b)) })
	comparisons := 0
	for i, e := range edges {
		for _, f := range edges[i+1:] {
			if west(f) > max(e[0][0], e[1][0]) {
				break
			}
			if comparisons++; comparisons > maxComparisons {
				return errors.New("a polygon is too intricate to check; simplify it")
			}
			if straddles(e, f) && straddles(f, e) {
				share, _ := crossing(e[0], e[1], f[0], f[1])
				return fmt.Errorf("the outline crosses itself near latitude %.6f, longitude %.6f", e[0][1]+share*(e[1][1]-e[0][1]), e[0][0]+share*(e[1][0]-e[0][0]))
			}
		}
	}
	return nil
}
