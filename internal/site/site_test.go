package site_test

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"voiced/internal/site"
	"voiced/internal/testenv"
)

const oneDrone = "vehicles: [{id: a, number: 1}]\n"

func load(t *testing.T, yaml, name, content string) (*site.Site, error) {
	dir := t.TempDir()
	testenv.WriteFile(t, dir, name, content)
	return site.Load(testenv.WriteFile(t, dir, "site.yaml", yaml))
}

func TestSample(t *testing.T) {
	s := testenv.Site(t)
	station, _ := s.Place("变电站")
	dog, _ := s.Vehicle("dog-1")
	if len(s.Places) != 19 || len(s.Vehicles) != 6 || !s.Zones[0].Contains(station.Point) || dog.Flies() || s.Limits.ReservePct != 20 {
		t.Errorf("loaded %+v", s)
	}
}

func TestPlacesAsPeopleSaveThem(t *testing.T) {
	const clean = "name,aliases,lat,lon\n东门,大门|正门,30.9,103.7\n"
	want := testenv.Must(load(t, oneDrone+"places: p.csv", "p.csv", clean))(t).Places
	for name, content := range map[string]string{
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"semicolons":   strings.ReplaceAll(clean, ",", ";"),
		"tabs":         strings.ReplaceAll(clean, ",", "\t"),
		"GBK":          testenv.Must(simplifiedchinese.GBK.NewEncoder().String(clean))(t),
		"UTF-16":       testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean))(t),
		"untidy":       "\n Lon ,NAME,note,Lat,aliases\n,,,,\n１０３.７, 东门 ,\"a, b\",30.9,大门 ｜ 正门,\n\n",
	} {
		if s, err := load(t, oneDrone+"places: p.csv", "p.csv", content); err != nil || !reflect.DeepEqual(s.Places, want) {
			t.Errorf("%s: %+v, %v", name, s, err)
		}
	}
}

func TestEveryProblemIsReportedAtOnce(t *testing.T) {
	_, err := load(t, `places: p.csv
zones: absent.geojson
datum: mars
limits: {ceiling_m: high, range: 5}
vehicles:
  - {id: a/b, number: 1}
  - {id: c, number: 1, protocol: smoke}
  - {id: c, number: 2.5, kind: boat}
`, "p.csv", "name,lat,lon\n东门,103.7,30.9\n西门,30.9,103.7\n西门,30.8,103.7\n南门,NaN,1\n北门,0,0\n")
	testenv.WantError(t, err, "site.yaml:3: datum", "limits.ceiling_m: expected a number", "limits.range: unknown key", "site.yaml:6: vehicles[0].id",
		"vehicles[1].number", "vehicles[1].protocol", "vehicles[2].id", "vehicles[2].kind", "vehicles[2].number: expected a whole number",
		"p.csv:2: lat", "p.csv:4: the name 西门 is already used on line 3", "p.csv:5: lat", "p.csv:6: 0,0", "absent.geojson")
}

func TestAZoneIsNeverSilentlyDropped(t *testing.T) {
	const named, triangle = `"properties":{"name":"z","kind":"no_fly"},`, `"geometry":{"type":"Polygon","coordinates":[[[103,30],[104,30],[104,31]]]}`
	zones := func(feature string) (*site.Site, error) {
		return load(t, oneDrone+"zones: z.json", "z.json", `{"type":"FeatureCollection","features":[{`+feature+`}]}`)
	}
	if s := testenv.Must(zones(named + triangle))(t); len(s.Zones) != 1 {
		t.Errorf("an unclosed ring gave %v", s.Zones)
	}
	for feature, want := range map[string]string{
		`"properties":{"name":"z","kind":"nofly"},` + triangle:       "properties.kind",
		`"properties":{"kind":"no_fly"},` + triangle:                 "properties.name",
		named + `"geometry":null`:                                    "not a Polygon",
		named + `"geometry":{"type":"Point","coordinates":[1,2]}`:    "not a Polygon",
		named + `"geometry":{"type":"Polygon","coordinates":[]}`:     "no outline",
		named + strings.Replace(triangle, "[104,31]", "[31,104]", 1): "corner 3",
		named + strings.Replace(triangle, "104,31", "104,null", 1):   "corner 3",
		named + strings.Replace(triangle, "104,31", "105,30", 1):     "encloses nothing",
	} {
		_, err := zones(feature)
		testenv.WantError(t, err, "z.json: feature 1", want)
	}
}
