package geo_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkt"

	"voiced/internal/geo"
	"voiced/internal/testenv"
)

func number(t *testing.T, text string) float64 { return testenv.Must(strconv.ParseFloat(text, 64))(t) }

func TestLongDistancesAgreeWithGeographicLib(t *testing.T) {
	rows := testenv.Table(t, "geo", "geodesic_vectors.tsv")
	for _, row := range rows {
		from, to := geo.Point{Lat: number(t, row[0]), Lon: number(t, row[1])}, geo.Point{Lat: number(t, row[3]), Lon: number(t, row[4])}
		if got, want := from.Distance(to), number(t, row[6]); math.Abs(got/want-1) > 1e-4 {
			t.Errorf("%v to %v: %.0f m, want %.0f", from, to, got, want)
		}
	}
	if len(rows) == 0 {
		t.Error("no vectors")
	}
}

// star is a concave polygon with a hole.
func star(random *rand.Rand, centre geo.Point, radiusM float64) orb.MultiPolygon {
	ring := func(corners int, least, most float64) (r orb.Ring) {
		for i := range corners {
			p := centre.Moved(360*float64(i)/float64(corners), radiusM*(least+(most-least)*random.Float64()))
			r = append(r, orb.Point{p.Lon, p.Lat})
		}
		return append(r, r[0])
	}
	return orb.MultiPolygon{{ring(14, 0.5, 1), ring(5, 0.1, 0.3)}}
}

func somewhere(random *rand.Rand) geo.Point {
	return geo.Point{Lat: 18 + 35*random.Float64(), Lon: 75 + 60*random.Float64()}
}

func TestDistancesAgreeWithPostGIS(t *testing.T) {
	sql, random := testenv.PostGIS(t), rand.New(rand.NewPCG(1, 1))
	var pairs []geo.Segment
	var script strings.Builder
	for range 500 {
		from, reach := somewhere(random), math.Pow(10, 5*random.Float64()-4)
		to := geo.Point{Lat: from.Lat + reach*random.NormFloat64()/4, Lon: from.Lon + reach*random.NormFloat64()/4}
		pairs = append(pairs, geo.Segment{From: from, To: to})
		fmt.Fprintf(&script, "select ST_Distance(a, b), degrees(ST_Azimuth(a, b)) from (select ST_Point(%v, %v)::geography a, ST_Point(%v, %v)::geography b) p;\n",
			from.Lon, from.Lat, to.Lon, to.Lat)
	}
	rows := sql(script.String())
	for i, pair := range pairs {
		distance, bearing := number(t, rows[i][0]), number(t, rows[i][1])
		if math.Abs(pair.Length()-distance) > 0.001+2e-5*distance || math.Abs(math.Remainder(pair.From.Bearing(pair.To)-bearing, 360)) > 0.5 {
			t.Errorf("%v: %.3f m at %.2f°, and PostGIS has %.3f at %.2f", pair, pair.Length(), pair.From.Bearing(pair.To), distance, bearing)
		}
	}
}

func compareAreas(t *testing.T, shapes []orb.MultiPolygon) {
	sql, random, inside := testenv.PostGIS(t), rand.New(rand.NewPCG(2, 2)), 0
	for _, shape := range shapes {
		area, bound := geo.NewArea(shape), shape.Bound()
		points, script := []geo.Point{area.Middle()}, fmt.Sprintf("create temp table s as select '%s'::geometry g; select ST_Area(g::geography) from s;", wkt.MarshalString(shape))
		for range 40 {
			points = append(points, geo.Point{
				Lat: bound.Min[1] + random.Float64()*(bound.Max[1]-bound.Min[1]), Lon: bound.Min[0] + random.Float64()*(bound.Max[0]-bound.Min[0]),
			})
		}
		for _, p := range points {
			script += fmt.Sprintf("select ST_Covers(g, p), ST_Distance(ST_Boundary(g)::geography, p::geography) from s, ST_Point(%v, %v) p;", p.Lon, p.Lat)
		}
		rows := sql(script)
		if want := number(t, rows[0][0]); math.Abs(area.SquareMetres()/want-1) > 1e-3 || rows[1][0] != "t" {
			t.Errorf("%.0f m², and PostGIS has %.0f; its middle is inside: %s", area.SquareMetres(), want, rows[1][0])
		}
		for i, p := range points {
			covered, gap := rows[i+1][0] == "t", number(t, rows[i+1][1])
			if area.Contains(p) != covered || math.Abs(area.BoundaryDistance(p)-gap) > 1+gap/200 {
				t.Errorf("%v: inside %v by %.1f m, and PostGIS has %v by %.1f", p, area.Contains(p), area.BoundaryDistance(p), covered, gap)
			}
			if covered {
				inside++
			}
		}
	}
	if inside <= len(shapes) {
		t.Error("no random point fell inside")
	}
}

func TestAreasAgreeWithPostGIS(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var shapes []orb.MultiPolygon
	for range 15 {
		shapes = append(shapes, star(random, somewhere(random), 50+3000*random.Float64()))
	}
	compareAreas(t, shapes)
}

func TestRealBoundariesAgreeWithPostGIS(t *testing.T) {
	var shapes []orb.MultiPolygon
	for _, name := range []string{"transbigdata_shanghai.json", "transbigdata_szarea1.json", "transbigdata_szarea2.json"} {
		var file struct {
			Features []struct {
				Geometry struct {
					Type        string
					Coordinates json.RawMessage
				}
			}
		}
		testenv.Check(t, json.Unmarshal(testenv.Must(os.ReadFile(testenv.Shared(t, "geo", name)))(t), &file))
		for _, feature := range file.Features {
			shape := orb.MultiPolygon{nil}
			testenv.Check(t, json.Unmarshal(feature.Geometry.Coordinates, map[string]any{"Polygon": &shape[0], "MultiPolygon": &shape}[feature.Geometry.Type]))
			shapes = append(shapes, shape)
		}
	}
	compareAreas(t, shapes)
}

func TestTheIndexFindsWhatAFullSearchDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	points, order := make([]geo.Point, 2000), make([]int, 2000)
	for i := range points {
		points[i], order[i] = geo.Point{Lat: 50 + random.Float64(), Lon: 120 + random.Float64()}, i
	}
	index := geo.NewIndex(points)
	for range 50 {
		p := geo.Point{Lat: 49 + 3*random.Float64(), Lon: 119 + 3*random.Float64()}
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p.Distance(points[a]), p.Distance(points[b])) })
		if got := index.Nearest(p, 5); !slices.Equal(got, order[:5]) {
			t.Fatalf("nearest to %v: %v, want %v", p, got, order[:5])
		}
	}
}

func TestLanesStayInsideAndLeaveLittleUnseen(t *testing.T) {
	const spacingM = 30
	random := rand.New(rand.NewPCG(1, 1))
	for range 20 {
		centre := somewhere(random)
		area := geo.NewArea(star(random, centre, 400))
		lanes := area.Lanes(spacingM, 100)
		for _, lane := range lanes {
			if middle := lane.From.Moved(lane.From.Bearing(lane.To), lane.Length()/2); !area.Contains(middle) && !area.Near(middle, 0.1) || !area.Near(lane.To, 0.1) {
				t.Fatalf("the lane %v does not run from edge to edge", lane)
			}
		}
		for range 100 {
			// Beside a slanting edge, ground can lie beyond the ends of the lanes.
			p := centre.Moved(360*random.Float64(), 400*random.Float64())
			if area.Contains(p) && !area.Near(p, spacingM/2) &&
				!slices.ContainsFunc(lanes, func(lane geo.Segment) bool { return lane.Distance(geo.Segment{From: p, To: p}) <= spacingM/2+0.1 }) {
				t.Fatalf("no lane passes %v", p)
			}
		}
	}
	if lanes := geo.Circle(geo.Point{Lat: 30, Lon: 100}, 5000).Lanes(spacingM, 100); lanes != nil {
		t.Errorf("got %d lanes past the limit", len(lanes))
	}
}

func TestACircleEnclosesItsRadius(t *testing.T) {
	centre := geo.Point{Lat: 45, Lon: 125}
	circle := geo.Circle(centre, 500)
	for bearing := range 360 {
		if !circle.Contains(centre.Moved(float64(bearing), 499.9)) || circle.Contains(centre.Moved(float64(bearing), 502)) {
			t.Fatalf("wrong at %d°", bearing)
		}
	}
}
