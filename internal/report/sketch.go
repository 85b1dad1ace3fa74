package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"voiced/internal/geo"
	"voiced/internal/site"
)

const (
	sketchWidth, sketchHeight, sketchMargin = 800, 480, 40
	leastExtentM                            = 200
	maxLabels                               = 40
	trackColours                            = 6
)

// sketch is a plan of the tracks and finds, in the units of the page's drawing.
type sketch struct {
	Zones, Tracks []shape
	Places, Finds []shape
	Legend        []shape
	ScaleM        float64
	ScaleWidth    float64
}

type shape struct {
	Name, Class, Path string
	X, Y              float64
}

// projection puts north up, and fits some points into the drawing.
type projection struct {
	centre        geo.Point
	unitsPerMetre float64
}

func fit(points []geo.Point) projection {
	low, high := points[0], points[0]
	for _, p := range points {
		low, high = geo.Point{Lat: min(low.Lat, p.Lat), Lon: min(low.Lon, p.Lon)}, geo.Point{Lat: max(high.Lat, p.Lat), Lon: max(high.Lon, p.Lon)}
	}
	across, up := low.Distance(geo.Point{Lat: low.Lat, Lon: high.Lon}), low.Distance(geo.Point{Lat: high.Lat, Lon: low.Lon})
	scale := min((sketchWidth-2*sketchMargin)/max(across, leastExtentM), (sketchHeight-2*sketchMargin)/max(up, leastExtentM))
	return projection{geo.Point{Lat: (low.Lat + high.Lat) / 2, Lon: (low.Lon + high.Lon) / 2}, scale}
}

func (p projection) at(point geo.Point) (x, y float64) {
	sin, cos := math.Sincos(p.centre.Bearing(point) * math.Pi / 180)
	length := p.centre.Distance(point) * p.unitsPerMetre
	return math.Round(sketchWidth/2 + length*sin), math.Round(sketchHeight/2 - length*cos)
}

func (p projection) mark(name string, point geo.Point) (s shape, visible bool) {
	s.Name = name
	s.X, s.Y = p.at(point)
	return s, s.X > 0 && s.X < sketchWidth && s.Y > 0 && s.Y < sketchHeight
}

func (p projection) path(points []geo.Point) string {
	var steps []string
	for _, point := range points {
		x, y := p.at(point)
		steps = append(steps, fmt.Sprint(x, " ", y))
	}
	return "M" + strings.Join(slices.Compact(steps), "L")
}

// sketch is nil if nothing has a position.
func (r *Report) sketch() *sketch {
	finds := slices.DeleteFunc(r.only(find), func(each row) bool { return each.Struck || !each.Position.Valid() })
	tracks := make([][]geo.Point, len(r.sorties))
	for i, flight := range r.sorties {
		for _, fix := range flight {
			tracks[i] = append(tracks[i], fix.Pose().Point)
		}
	}
	all := slices.Concat(tracks...)
	for _, each := range finds {
		all = append(all, each.Position)
	}
	if len(all) == 0 {
		return nil
	}
	p, s := fit(all), &sketch{}
	s.ScaleM = math.Pow(10, math.Floor(math.Log10(sketchWidth/3/p.unitsPerMetre)))
	s.ScaleWidth = math.Round(s.ScaleM * p.unitsPerMetre)
	for _, zone := range r.site.Zones {
		outline := shape{Name: zone.Name, Class: map[bool]string{true: "no-fly", false: "area"}[zone.Kind == site.NoFly]}
		for _, ring := range rings(zone) {
			outline.Path += p.path(ring) + "Z"
		}
		s.Zones = append(s.Zones, outline)
	}
	for i, flight := range r.sorties {
		name := r.vehicle(flight[0].Vehicle)
		known := slices.IndexFunc(s.Legend, func(key shape) bool { return key.Name == name })
		if known < 0 {
			known, s.Legend = len(s.Legend), append(s.Legend, shape{Name: name, Class: fmt.Sprint("c", len(s.Legend)%trackColours)})
		}
		s.Tracks = append(s.Tracks, shape{Name: name, Class: s.Legend[known].Class, Path: p.path(tracks[i])})
	}
	for _, place := range r.site.Nearest(p.centre, maxLabels) {
		if mark, visible := p.mark(place.Name, place.Point); visible {
			s.Places = append(s.Places, mark)
		}
	}
	for _, each := range finds {
		mark, _ := p.mark(oneLine(each.What), each.Position)
		s.Finds = append(s.Finds, mark)
	}
	return s
}
