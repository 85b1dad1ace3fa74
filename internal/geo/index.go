package geo

import (
	"cmp"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/quadtree"
)

// Index finds the nearest of many points. It may be used concurrently.
type Index struct {
	points []Point
	tree   *quadtree.Quadtree
}

type numbered struct {
	at     orb.Point
	number int
}

func (n numbered) Point() orb.Point { return n.at }

// NewIndex takes valid points.
func NewIndex(points []Point) Index {
	tree := quadtree.New(orb.Bound{Min: orb.Point{-180, -90}, Max: orb.Point{180, 90}})
	for i, p := range points {
		_ = tree.Add(numbered{p.orb(), i}) // it fails only outside the bound
	}
	return Index{points, tree}
}

// Nearest gives the numbers of up to count points, the nearest first.
func (index Index) Nearest(p Point, count int) (numbers []int) {
	if len(index.points) == 0 {
		return nil
	}
	// The tree measures in degrees, so its answer only bounds the search in metres.
	var reachM float64
	for _, found := range index.tree.KNearest(nil, p.orb(), count) {
		reachM = max(reachM, p.Distance(Point{found.Point()[1], found.Point()[0]}))
	}
	distances := map[int]float64{}
	for _, found := range index.tree.InBound(nil, p.around(reachM+1)) {
		if n, ok := found.(numbered); ok {
			numbers, distances[n.number] = append(numbers, n.number), p.Distance(index.points[n.number])
		}
	}
	slices.SortFunc(numbers, func(a, b int) int { return cmp.Or(cmp.Compare(distances[a], distances[b]), a-b) })
	return numbers[:min(count, len(numbers))]
}
