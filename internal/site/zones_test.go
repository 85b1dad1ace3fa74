package site_test

import (
	"fmt"
	"strings"
	"testing"

	"voiced/internal/geo"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

const (
	square   = `[[103.7,30.9],[103.71,30.9],[103.71,30.91],[103.7,30.91]]`
	holeJSON = `[[103.701,30.901],[103.702,30.901],[103.702,30.902],[103.701,30.902],[103.701,30.901]]`
	ringKML  = `<LinearRing><coordinates>103.7,30.9,0 103.71,30.9,0 103.71,30.91,0 103.7,30.91,0 103.7,30.9,0</coordinates></LinearRing>`
	holeKML  = `<LinearRing><coordinates>103.701,30.901 103.702,30.901 103.702,30.902 103.701,30.902</coordinates></LinearRing>`
	shapeKML = `<Polygon><outerBoundaryIs>` + ringKML + `</outerBoundaryIs><innerBoundaryIs>` + holeKML + `</innerBoundaryIs></Polygon>`

	zoneJSON  = `{"type":"FeatureCollection","features":[{"properties":{"name":"z","kind":"no_fly"},"geometry":{"type":"MultiPolygon","coordinates":[[` + square + `,` + holeJSON + `]]}}]}`
	zoneKML   = `<kml><Folder><name>禁飞区</name><Placemark><name>z</name><MultiGeometry><Point><coordinates>103.705,30.905</coordinates></Point>` + shapeKML + `</MultiGeometry></Placemark></Folder></kml>`
	circleDJI = `{"type":"FeatureCollection","features":[{"id":"1","type":"Feature","geofence_type":"nfz","geometry":{"type":"Point","coordinates":[103.705,30.905]},"properties":{"subType":"Circle","radius":300,"enable":true}}]}`
	circleCSV = "名称,类型,纬度,经度,半径(米)\nz,禁飞区,30.905,103.705,300m\n"
	planJSON  = `{"fileType":"Plan","geoFence":{"version":2,"circles":[{"inclusion":false,"circle":{"center":[30.905,103.705],"radius":300}}],` +
		`"polygons":[{"inclusion":true,"polygon":[[30.8,103.6],[30.8,103.8],[31,103.8],[31,103.6]]}]},"rallyPoints":{"points":[[30.9,103.7,50]]},"mission":{"items":[{}]}}`
)

var middle, inHole = geo.Point{Lat: 30.905, Lon: 103.705}, geo.Point{Lat: 30.9015, Lon: 103.7015}

func loadZones(t *testing.T, content string) (*site.Site, error) {
	return load(t, oneDrone+"zones: z", "z", content)
}

func TestZonesInEveryFormat(t *testing.T) {
	for name, content := range map[string]string{
		"GeoJSON": zoneJSON, "other spellings": strings.NewReplacer(`"kind":"no_fly"`, `"类型":"No-Fly"`, "name", "名称").Replace(zoneJSON),
		"KML": zoneKML, "KMZ": zipped(t, "doc.kml", `<kml><NetworkLink><Link><href>files/a.kml</href></Link></NetworkLink></kml>`, "files/a.kml", zoneKML),
		"KML's own kind": `<kml><Placemark><name>z</name><ExtendedData><SchemaData><SimpleData name="kind">no_fly</SimpleData></SchemaData></ExtendedData>` + shapeKML + `</Placemark></kml>`,
		"DJI circle":     circleDJI, "CSV circle": circleCSV, "plan": planJSON,
	} {
		s, err := loadZones(t, content)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		z := s.Zones[len(s.Zones)-1]
		if z.Kind != site.NoFly || !z.Contains(middle.Moved(45, 299.9)) || z.Contains(inHole) || z.Contains(middle.Moved(0, 600)) {
			t.Errorf("%s: %+v", name, z)
		}
	}
}

func TestAPlanIsInWGS84WhateverTheSiteIs(t *testing.T) {
	s := testenv.Must(load(t, "datum: gcj02\nvehicles: [{id: a, number: 1}]\nzones: z", "z", planJSON))(t)
	if got := fmt.Sprint(s.Zones[0].Name, s.Zones[0].Kind, s.Zones[1].Name, s.Places); got != "第一作业区keep_in第一禁飞区[{第一备降点 [] {30.9 103.7} 0}]" {
		t.Errorf("got %s", got)
	}
}

func TestAKeepInCircleIsNoLargerThanDrawn(t *testing.T) {
	z := testenv.Must(loadZones(t, strings.Replace(circleDJI, "nfz", "dfence", 1)))(t).Zones[0]
	for bearing := 0.0; bearing < 360; bearing += 2.5 {
		if z.Kind != site.KeepIn || z.Contains(middle.Moved(bearing, 300.1)) || !z.Contains(middle.Moved(bearing, 299)) {
			t.Fatalf("wrong at %v°", bearing)
		}
	}
}

func TestAZoneIsNeverSilentlyDropped(t *testing.T) {
	for _, c := range [][4]string{
		{zoneJSON, "no_fly", "danger", `z: feature 1 "z": its kind, "danger"`},
		{zoneJSON, `"geometry":{`, `"geometry":null,"x":{`, "no Point, Polygon"},
		{zoneJSON, "MultiPolygon", "Polygon", "not those of a Polygon"},
		{zoneJSON, square + "," + holeJSON, "", "no outline"},
		{zoneJSON, "[103.71,30.91]", "[30.91,103.71]", "corner 3: latitude 103.71"},
		{zoneJSON, "103.71,30.91", "103.71,null", "corner 3"},
		{zoneJSON, square, "[[103,30],[104,30],[105,30]]", "encloses nothing"},
		{zoneJSON, "[103.71,30.91],[103.7,30.91]", "[103.7,30.91],[103.71,30.91]", "crosses itself near latitude 30.90"},
		{zoneJSON, holeJSON, strings.ReplaceAll(holeJSON, "103.", "104."), "hole 1 lies outside"},
		{zoneJSON, `"features"`, `"crs":{"properties":{"name":"EPSG:3857"}},"features"`, "EPSG:3857"},
		{circleDJI, `"radius":300`, `"radius":0`, "radius_m"},
		{circleCSV, "300m", "", "z:2: a zone needs"},
		{circleCSV, "(米)", "(km)", "metres"},
		{zoneKML, "禁飞区", "我的地点", `z:1 "z": its kind`},
		{zoneKML, "禁飞区", "非禁飞区", "its kind"},
		{zoneKML, shapeKML, "<LineString><coordinates>103.7,30.9 103.71,30.9 103.71,30.91</coordinates></LineString>", "open line"},
		{zoneKML, shapeKML, "", "a zone needs"},
		{zoneKML, "</Folder>", "<NetworkLink><Link><href>more.kml</href></Link></NetworkLink></Folder>", "NetworkLink"},
		{zoneKML, "</kml>", "", "not valid KML"},
		{planJSON, `"inclusion":false,`, "", "circle 1: inclusion is missing"},
		{zipped(t, "wpmz/template.kml", zoneKML), "", "", "DJI wayline"},
	} {
		_, err := loadZones(t, strings.Replace(c[0], c[1], c[2], 1))
		testenv.WantError(t, err, c[3])
	}
	for _, c := range [][3]string{
		{"zones", strings.Replace(circleDJI, "true", "false", 1), "turned off"},
		{"zones", `{"type":"FeatureCollection","features":[]}`, "holds none"},
		{"places", "name,lat,lon\n禁飞区入口,30.9,103.7", "NOT a no-fly zone"},
	} {
		if s := testenv.Must(load(t, oneDrone+c[0]+": z", "z", c[1]))(t); len(s.Zones) > 0 || !strings.Contains(fmt.Sprint(s.Warnings), c[2]) {
			t.Errorf("got %v and %q, want a warning of %q", s.Zones, s.Warnings, c[2])
		}
	}
	for _, keys := range []string{"places: z", "places: z\nzones: z"} {
		if s := testenv.Must(load(t, oneDrone+keys, "z", zoneKML))(t); len(s.Zones) != 1 {
			t.Errorf("%s gave %v", keys, s.Zones)
		}
	}
}

func TestPublishedFiles(t *testing.T) {
	for file, want := range map[string]geo.Point{
		"transbigdata_shanghai.json": {Lat: 31.23, Lon: 121.47}, "transbigdata_szarea2.json": {Lat: 22.54, Lon: 114.02},
	} {
		s, err := load(t, oneDrone+"zones: {kind: no_fly, file: '"+testenv.Shared(t, "geo", file)+"'}", "unused", "")
		if err != nil || !s.Zones[0].Contains(want) {
			t.Errorf("%s: %v", file, err)
		}
	}
	_, err := load(t, oneDrone+"zones: {kind: no_fly, file: '"+testenv.Shared(t, "geo", "transbigdata_szarea1.json")+"'}", "unused", "")
	testenv.WantError(t, err, "crosses itself near latitude 22.5592") // where its author overshot a corner
	// Each stop is listed once for each direction, and many districts share a name.
	for keys, file := range map[string]string{"name_field: stopname,": "transbigdata_busstop.json", "": "cpca_adcodes.csv"} {
		_, err := load(t, oneDrone+"places: {"+keys+" file: '"+testenv.Shared(t, "geo", file)+"'}", "unused", "")
		testenv.WantError(t, err, "is already used at")
	}
}

func FuzzGeoJSON(f *testing.F) { fuzzFiles(f, asItIs, zoneJSON, circleDJI, placeFiles(f)["GeoJSON"]) }

func FuzzPlan(f *testing.F) { fuzzFiles(f, asItIs, planJSON) }

func FuzzKML(f *testing.F) { fuzzFiles(f, asItIs, zoneKML, placeFiles(f)["Ovital"]) }

func FuzzArchive(f *testing.F) {
	fuzzFiles(f, asItIs, zipped(f, "doc.kml", zoneKML), placeFiles(f)["xlsx"])
}
