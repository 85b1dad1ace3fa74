package site_test

import (
	"testing"

	"voiced/internal/site"
	"voiced/internal/testenv"
)

const oneDrone = "datum: wgs84\nvehicles: [{id: a, number: 1}]\n"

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
		"p.csv:2: latitude 103.7 and longitude 30.9 look swapped", "p.csv:4: the name 西门 is already used at", "p.csv:3", "p.csv:5: lat", "p.csv:6: 0,0", "absent.geojson")
}

func TestEachProtocolsSettingsAreChecked(t *testing.T) {
	_, err := load(t, `vehicles:
  - {id: a, number: 1, endpoint: "udp://127.0.0.1:14550"}
  - {id: b, number: 2, protocol: mavlink, endpoint: "udp://127.0.0.1:14550", system_id: 1}
  - {id: c, number: 3, protocol: mavlink, endpoint: "udp://127.0.0.1:14550", system_id: 1}
  - {id: d, number: 4, protocol: mavlink, endpoint: "/dev/ttyUSB0"}
  - {id: e, number: 5, protocol: mavlink, endpoint: mqtt, system_id: 1, up_topic: "a/#"}
  - {id: f, number: 6, protocol: dji, gateway: rc_pro, gateway_sn: G, aircraft_sn: G, drc: {address: broker}}
  - {id: g, number: 7, protocol: vda5050, kind: drone, manufacturer: m, serial: s, version: 3.0.0, map: {id: m, lat: 103.7, lon: 30.9}}
`, "unused", "")
	testenv.WantError(t, err, "[0].endpoint: belongs to the protocol mavlink", "[2].system_id: system 1 on", "[3].endpoint", "[3].system_id: is needed",
		"[4].up_topic", "[4].down_topic: is needed", "[5].gateway", "[5].aircraft_sn: serial number G", "[5].drc.address",
		"[6].kind", "[6].version", "[6].map.rotation_deg: is needed", "look swapped", "datum: say which")
}
