package site

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"voiced/internal/geo"
	"voiced/internal/textfile"
)

// zoneFeature is decoded by hand because orb's decoder fills a short or null position with zeros.
type zoneFeature struct {
	Properties struct {
		Name string
		Kind ZoneKind
	}
	Geometry struct {
		Type        string
		Coordinates json.RawMessage
	}
}

// loadZones reads a GeoJSON FeatureCollection. Any feature that is not a usable zone is an error, never skipped.
func loadZones(path string) ([]Zone, error) {
	data, err := textfile.Read(path, maxDataBytes)
	if err != nil {
		return nil, err
	}
	var collection struct {
		Type     string
		Features []json.RawMessage
	}
	if err := json.Unmarshal(data, &collection); err != nil {
		return nil, fmt.Errorf("%s: not valid GeoJSON: %w", path, err)
	}
	if collection.Type != "FeatureCollection" || collection.Features == nil {
		return nil, fmt.Errorf("%s: expected a GeoJSON FeatureCollection with a list of features", path)
	}
	var (
		zones    []Zone
		problems []error
	)
	for i, feature := range collection.Features {
		zone, err := readZone(feature)
		if err != nil && len(problems) < maxProblemsInFile {
			problems = append(problems, fmt.Errorf("%s: feature %d %q: %w", path, i+1, zone.Name, err))
		}
		zones = append(zones, zone)
	}
	return zones, errors.Join(problems...)
}

func readZone(data []byte) (Zone, error) {
	var feature zoneFeature
	if err := json.Unmarshal(data, &feature); err != nil {
		return Zone{}, err
	}
	zone := Zone{Name: feature.Properties.Name, Kind: feature.Properties.Kind}
	if err := checkName(zone.Name); err != nil {
		return zone, fmt.Errorf("properties.name: %w", err)
	}
	if kinds := []ZoneKind{NoFly, KeepIn, NamedArea}; !slices.Contains(kinds, zone.Kind) {
		return zone, fmt.Errorf("properties.kind: %q is not one of %v", zone.Kind, kinds)
	}
	coordinates := feature.Geometry.Coordinates
	switch feature.Geometry.Type {
	case "Polygon":
		coordinates = slices.Concat([]byte("["), coordinates, []byte("]"))
	case "MultiPolygon":
	default:
		return zone, fmt.Errorf("its geometry is %q, not a Polygon or MultiPolygon", feature.Geometry.Type)
	}
	var positions [][][][]*float64
	if json.Unmarshal(coordinates, &positions) != nil || len(positions) == 0 {
		return zone, fmt.Errorf("its coordinates are not those of a %s", feature.Geometry.Type)
	}
	polygons := make(orb.MultiPolygon, len(positions))
	for i, rings := range positions {
		if len(rings) == 0 {
			return zone, errors.New("a polygon has no outline")
		}
		for _, corners := range rings {
			ring, err := readRing(corners)
			if err != nil {
				return zone, err
			}
			polygons[i] = append(polygons[i], ring)
		}
	}
	zone.Area = geo.NewArea(polygons)
	return zone, nil
}

func readRing(corners [][]*float64) (ring orb.Ring, err error) {
	for i, corner := range corners {
		if len(corner) < 2 || corner[0] == nil || corner[1] == nil || !(geo.Point{Lat: *corner[1], Lon: *corner[0]}).Valid() {
			return nil, fmt.Errorf("corner %d is not a [longitude, latitude] pair", i+1)
		}
		ring = append(ring, orb.Point{*corner[0], *corner[1]})
	}
	if len(ring) > 0 && ring[0] != ring[len(ring)-1] {
		ring = append(ring, ring[0])
	}
	if len(ring) < 4 || planar.Area(ring) == 0 {
		return nil, errors.New("an outline encloses nothing")
	}
	return ring, nil
}
