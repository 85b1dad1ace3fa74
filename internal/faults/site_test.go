package faults

import (
	"fmt"
	"strings"
	"testing"

	"voiced/internal/geo"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

const zoneRadiusM = 50

var (
	home = geo.Point{Lat: 30.9, Lon: 103.7}
	// The places are near, so that flights end within a run. 采石场 lies behind 变电站, which is always closed.
	places = map[string]geo.Point{
		"北门": home.Moved(0, 150), "西门": home.Moved(270, 150), "水库": home.Moved(215, 260), "医院": home.Moved(120, 220),
		"变电站": home.Moved(60, 200), "采石场": home.Moved(60, 400),
	}
	vehicleIDs   = []string{"uav-1", "uav-2", "uav-3"}
	vehicleNames = map[string]string{"uav-1": "一号机", "uav-2": "二号机", "uav-3": "三号机"}
	editions     = []rules{
		{ceilingM: 120, noFly: []string{"变电站"}},
		{ceilingM: 45, noFly: []string{"变电站"}},
		{ceilingM: 120, noFly: []string{"变电站", "北门"}},
	}
)

func loadSite(t *testing.T, r rules) *site.Site {
	dir, table := t.TempDir(), "name,lat,lon\n"
	for name, at := range places {
		table += fmt.Sprintf("%s,%.8f,%.8f\n", name, at.Lat, at.Lon)
	}
	var zones []string
	for _, name := range r.noFly {
		var ring []string
		for _, bearing := range []float64{45, 135, 225, 315, 45} {
			corner := places[name].Moved(bearing, 1.5*zoneRadiusM)
			ring = append(ring, fmt.Sprintf("[%f,%f]", corner.Lon, corner.Lat))
		}
		zones = append(zones, fmt.Sprintf(`{"type":"Feature","properties":{"name":"%s禁飞区","kind":"no_fly"},"geometry":{"type":"Polygon","coordinates":[[%s]]}}`,
			name, strings.Join(ring, ",")))
	}
	testenv.WriteFile(t, dir, "places.csv", table)
	testenv.WriteFile(t, dir, "zones.geojson", `{"type":"FeatureCollection","features":[`+strings.Join(zones, ",")+"]}")
	text := fmt.Sprintf("datum: wgs84\nplaces: places.csv\nzones: zones.geojson\nlimits: {ceiling_m: %v, default_height_m: 30, max_speed_mps: %v}\nvehicles:\n", r.ceilingM, speedMPS)
	for i, id := range vehicleIDs {
		text += fmt.Sprintf("  - {id: %s, number: %d, speed_mps: %v}\n", id, i+1, speedMPS)
	}
	return testenv.Must(site.Load(testenv.WriteFile(t, dir, "site.yaml", text)))(t)
}
