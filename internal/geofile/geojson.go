package geofile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"voiced/internal/geo"
)

// degreesCRS matches the reference systems that are plain longitude and latitude. Tools write one whatever the datum really is.
var degreesCRS = regexp.MustCompile(`(?i)CRS:?84|\b4326\b|\b4490\b|\b4979\b`)

// geoJSON is any of its objects. It is decoded by hand because orb's decoder fills a short or null position with zeros.
type geoJSON struct {
	Type        string
	Features    []json.RawMessage
	Properties  map[string]any
	Geometry    *geoJSON
	Geometries  []geoJSON
	Coordinates json.RawMessage
	CRS         *struct{ Properties struct{ Name string } }
	// GeofenceType marks one of DJI's custom flight areas, and FileType a QGroundControl file.
	GeofenceType string `json:"geofence_type"`
	FileType     string
}

func parseJSON(text []byte, options Options) (file File, err error) {
	if nestsTooDeep(text) {
		return file, fmt.Errorf("it is nested more than %d deep", maxNesting)
	}
	var top geoJSON
	if err := json.Unmarshal(text, &top); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
		}
		return file, fmt.Errorf("not valid GeoJSON: %w", err)
	}
	switch {
	case top.FileType == "Plan":
		return parsePlan(text)
	case top.CRS != nil && !degreesCRS.MatchString(top.CRS.Properties.Name):
		return file, fmt.Errorf("its crs is %.60q; export it in longitude and latitude", top.CRS.Properties.Name)
	case top.Type == "Feature", top.Coordinates != nil, top.Geometries != nil:
		top.Features = []json.RawMessage{text}
	case top.Type != "FeatureCollection" || top.Features == nil:
		return file, errors.New("expected a GeoJSON FeatureCollection with a list of features, or a QGroundControl plan")
	}
	for i, raw := range top.Features {
		if err := file.add(readFeature(raw, Feature{Where: fmt.Sprintf(": feature %d", i+1)}, options)); err != nil {
			return File{}, err
		}
	}
	return file, nil
}

func nestsTooDeep(text []byte) bool {
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth <= maxNesting; i++ {
		switch char := text[i]; {
		case char == '"':
			quoted = !quoted
		case quoted && char == '\\':
			i++
		case !quoted && (char == '{' || char == '['):
			depth++
		case !quoted && (char == '}' || char == ']'):
			depth--
		}
	}
	return depth > maxNesting
}

func readFeature(raw []byte, f Feature, options Options) Feature {
	var object geoJSON
	if f.Err = json.Unmarshal(raw, &object); f.Err != nil {
		return f
	}
	var keys, values []string
	for _, key := range slices.Sorted(maps.Keys(object.Properties)) {
		if text := propertyText(object.Properties[key]); text != "" {
			keys, values = append(keys, key), append(values, text)
		}
	}
	if f.Kind = object.GeofenceType; f.Kind != "" {
		f.UsualDatum, f.Disabled = geo.WGS84, object.Properties["enable"] == false
	}
	columnsOf(keys, options).describe(&f, values)
	readGeometry(&f, *cmp.Or(object.Geometry, &object))
	return f
}

func propertyText(value any) string {
	switch value := value.(type) {
	case string, float64:
		return fmt.Sprint(value)
	case []any:
		texts := make([]string, len(value))
		for i, item := range value {
			texts[i] = propertyText(item)
		}
		return strings.Join(texts, "|")
	}
	return ""
}

func readGeometry(f *Feature, g geoJSON) {
	if g.Type == "GeometryCollection" {
		for _, part := range g.Geometries {
			readGeometry(f, part)
		}
		return
	}
	depth, known := map[string]int{"Point": 3, "MultiPoint": 2, "LineString": 2, "MultiLineString": 1, "Polygon": 1, "MultiPolygon": 0}[g.Type]
	if !known {
		f.fail(errors.New("it has no Point, Polygon or MultiPolygon"))
		return
	}
	// Every kind is wrapped to the depth of a multi-polygon.
	var positions [][][][]json.Number
	if json.Unmarshal([]byte(strings.Repeat("[", depth)+string(g.Coordinates)+strings.Repeat("]", depth)), &positions) != nil || len(positions) == 0 {
		f.fail(fmt.Errorf("its coordinates are not those of a %s", g.Type))
	}
	for _, part := range positions {
		var rings [][]geo.Point
		for _, ring := range part {
			rings = append(rings, corners(f, ring, lonField))
		}
		switch strings.TrimPrefix(g.Type, "Multi") {
		case "Point":
			f.Points = append(f.Points, slices.Concat(rings...)...)
		case "LineString":
			f.Lines = append(f.Lines, rings...)
		default:
			f.Polygons = append(f.Polygons, rings)
		}
	}
}

func corners(f *Feature, pairs [][]json.Number, first field) (points []geo.Point) {
	for i, pair := range pairs {
		pair = append(pair, "", "")
		a, aErr := pair[0].Float64()
		b, bErr := pair[1].Float64()
		switch {
		case aErr != nil || bErr != nil:
			f.fail(fmt.Errorf("corner %d is not a pair of numbers", i+1))
		case first == lonField:
			points = append(points, geo.Point{Lat: b, Lon: a})
		default:
			points = append(points, geo.Point{Lat: a, Lon: b})
		}
	}
	return points
}
