package geofile

import (
	"encoding/json"
	"errors"
	"fmt"

	"voiced/internal/geo"
	"voiced/internal/numeral"
)

// parsePlan reads a QGroundControl plan's fences and rally points, which have latitude first and no names.
func parsePlan(text []byte) (file File, err error) {
	type fence struct {
		Inclusion *bool
		Polygon   [][]json.Number
		Circle    struct {
			Center []json.Number
			Radius float64
		}
	}
	var plan struct {
		GeoFence struct {
			Polygons, Circles []fence
			Polygon           [][]json.Number // version 1 has only this, to stay inside
		}
		RallyPoints struct{ Points [][]json.Number }
		Mission     struct{ Items []json.RawMessage }
	}
	if err := json.Unmarshal(text, &plan); err != nil {
		return file, fmt.Errorf("not a valid QGroundControl plan: %w", err)
	}
	if old := plan.GeoFence.Polygon; len(old) > 0 {
		plan.GeoFence.Polygons = append(plan.GeoFence.Polygons, fence{Inclusion: new(true), Polygon: old})
	}
	var features []Feature
	begin := func(what string, i int, inclusion *bool) Feature {
		f := Feature{Where: fmt.Sprintf(": %s %d", what, i+1), UsualDatum: geo.WGS84, Kind: "no_fly"}
		if inclusion == nil {
			f.fail(errors.New("inclusion is missing, so it is not known whether to stay in or out"))
		} else if *inclusion {
			f.Kind = "keep_in"
		}
		return f
	}
	for i, each := range plan.GeoFence.Polygons {
		f := begin("polygon", i, each.Inclusion)
		f.Polygons = [][][]geo.Point{{corners(&f, each.Polygon, latField)}}
		features = append(features, f)
	}
	for i, each := range plan.GeoFence.Circles {
		f := begin("circle", i, each.Inclusion)
		f.Points, f.RadiusM = corners(&f, [][]json.Number{each.Circle.Center}, latField), each.Circle.Radius
		features = append(features, f)
	}
	for i, at := range plan.RallyPoints.Points {
		f := Feature{Where: fmt.Sprintf(": rally point %d", i+1), UsualDatum: geo.WGS84, Name: "第" + numeral.Spell(float64(i+1)) + "备降点"}
		f.Points = corners(&f, [][]json.Number{at}, latField)
		features = append(features, f)
	}
	if len(plan.Mission.Items) > 0 {
		file.Skipped = []string{": the mission's waypoints are left out"}
	}
	for _, f := range features {
		if err := file.add(f); err != nil {
			return File{}, err
		}
	}
	return file, nil
}
