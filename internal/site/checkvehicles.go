package site

import (
	"cmp"
	"fmt"
	"math"
	"net"
	"reflect"
	"regexp"
	"strings"
	"unicode"

	"voiced/internal/geo"
	"voiced/internal/strictyaml"
	"voiced/internal/textfile"
)

const (
	maxVehicles = 1000
	// usualOwnSystemID is not 255, which an autopilot takes for its pilot's ground station.
	usualOwnSystemID = 245
)

var (
	vehicleID  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)
	vdaVersion = regexp.MustCompile(`^2\.\d+\.\d+$`)
)

// vehicleCheck checks one vehicle, and fills in its defaults.
type vehicleCheck struct {
	*Vehicle
	doc   *strictyaml.Document
	key   string
	taken map[string]string
}

func checkVehicles(doc *strictyaml.Document, path string, datum geo.Datum, vehicles []Vehicle) {
	if len(vehicles) == 0 || len(vehicles) > maxVehicles {
		doc.Problem("vehicles", "list from 1 to %d vehicles", maxVehicles)
		return
	}
	taken := map[string]string{}
	for i := range vehicles {
		v := vehicleCheck{&vehicles[i], doc, fmt.Sprintf("vehicles[%d].", i), taken}
		v.checkCommon()
		v.refuseOthersKeys()
		switch v.Protocol {
		case DJI:
			v.checkDJI(path)
		case MAVLink:
			v.checkMAVLink()
		case VDA5050:
			v.checkVDA5050(datum)
		default:
		}
	}
}

func (v vehicleCheck) problem(key, format string, args ...any) {
	v.doc.Problem(v.key+key, format, args...)
}

// claim refuses what two vehicles cannot share. A command for one would reach the other.
func (v vehicleCheck) claim(key, what, value string) {
	if other, ok := v.taken[what+value]; ok {
		v.problem(key, "%s %s is already that of %s", what, value, other)
	}
	v.taken[what+value] = v.ID
}

func (v vehicleCheck) require(keys ...string) {
	for _, key := range keys {
		if !v.doc.Has(v.key + key) {
			v.problem(key, "is needed for the protocol %s", v.Protocol)
		}
	}
}

func (v vehicleCheck) topic(key, value, forbidden string) {
	if value == "" || len(value) > 200 || strings.ContainsAny(value, forbidden) || strings.ContainsFunc(value, unicode.IsControl) {
		v.problem(key, "expected 1 to 200 characters, with none of %s", forbidden)
	}
}

func (v vehicleCheck) checkCommon() {
	if v.Protocol = cmp.Or(v.Protocol, JSON); v.Protocol == VDA5050 {
		v.Kind = cmp.Or(v.Kind, Dog)
	}
	if v.Kind = cmp.Or(v.Kind, Drone); v.Flies() {
		v.SpeedMPS, v.EnduranceMin = cmp.Or(v.SpeedMPS, 10), cmp.Or(v.EnduranceMin, 30)
	} else {
		v.SpeedMPS, v.EnduranceMin = cmp.Or(v.SpeedMPS, 1.5), cmp.Or(v.EnduranceMin, 120)
	}
	if !vehicleID.MatchString(v.ID) {
		v.problem("id", "%q must be 1 to 64 letters, digits, dots, dashes or underscores", v.ID)
	}
	strictyaml.OneOf(v.doc, v.key+"kind", v.Kind, Drone, Dog)
	strictyaml.OneOf(v.doc, v.key+"protocol", v.Protocol, JSON, DJI, MAVLink, VDA5050)
	if only := map[Protocol]Kind{DJI: Drone, MAVLink: Drone, VDA5050: Dog}[v.Protocol]; only != "" && v.Kind != only {
		v.problem("kind", "with the protocol %s it must be %s", v.Protocol, only)
	}
	strictyaml.Within(v.doc, v.key+"number", v.Number, 1, 9999)
	strictyaml.Within(v.doc, v.key+"speed_mps", v.SpeedMPS, 0.1, 100)
	strictyaml.Within(v.doc, v.key+"endurance_min", v.EnduranceMin, 1, 10_000)
	if v.LaneSpacingM != 0 {
		strictyaml.Within(v.doc, v.key+"lane_spacing_m", v.LaneSpacingM, 5, 1000)
	}
	v.claim("id", "id", v.ID)
	v.claim("number", string(v.Kind)+" number", fmt.Sprint(v.Number))
	for _, alias := range v.Aliases {
		if err := checkName(alias); err != nil {
			v.problem("aliases", "%v", err)
		}
		v.claim("aliases", "alias", foldName(alias))
	}
}

// refuseOthersKeys catches a forgotten protocol, which would otherwise be taken for json.
func (v vehicleCheck) refuseOthersKeys() {
	refuse := func(owner Protocol, key string) {
		if v.Protocol != owner && v.doc.Has(v.key+key) {
			v.problem(key, "belongs to the protocol %s, and this vehicle's is %s", owner, v.Protocol)
		}
	}
	refuse(DJI, "return_height_m")
	for i, settings := range []any{v.DJISettings, v.MAVLinkSettings, v.VDA5050Settings} {
		for field := range reflect.TypeOf(settings).Fields() {
			refuse([]Protocol{DJI, MAVLink, VDA5050}[i], field.Tag.Get("yaml"))
		}
	}
}

func (v vehicleCheck) checkDJI(path string) {
	v.require("gateway_sn", "aircraft_sn")
	v.Gateway = cmp.Or(v.Gateway, Dock)
	strictyaml.OneOf(v.doc, v.key+"gateway", v.Gateway, Dock, RCPlus2)
	strictyaml.Within(v.doc, v.key+"speed_mps", v.SpeedMPS, 1, 100)
	for _, serial := range [][2]string{{"gateway_sn", v.GatewaySN}, {"aircraft_sn", v.AircraftSN}} {
		v.topic(serial[0], serial[1], "/+#")
		v.claim(serial[0], "serial number", serial[1])
	}
	if v.ReturnHeightM != 0 {
		strictyaml.Within(v.doc, v.key+"return_height_m", v.ReturnHeightM, djiLeastCruiseM, 500)
	}
	if _, _, err := net.SplitHostPort(v.DRC.Address); err != nil && v.doc.Has(v.key+"drc") {
		v.problem("drc.address", "expected the broker's HOST:PORT, as the gateway reaches it")
	}
	v.DRC.PasswordFile = textfile.Beside(path, v.DRC.PasswordFile)
}

func (v vehicleCheck) checkMAVLink() {
	v.require("endpoint", "system_id")
	v.OwnSystemID = cmp.Or(v.OwnSystemID, usualOwnSystemID)
	strictyaml.Within(v.doc, v.key+"system_id", v.SystemID, 1, math.MaxUint8)
	strictyaml.Within(v.doc, v.key+"own_system_id", v.OwnSystemID, 1, math.MaxUint8)
	if v.OwnSystemID == v.SystemID {
		v.problem("own_system_id", "must differ from system_id")
	}
	if v.Endpoint == OverMQTT {
		v.require("up_topic", "down_topic")
		v.topic("up_topic", v.UpTopic, "+#")
		v.topic("down_topic", v.DownTopic, "+#")
		for _, topic := range []string{v.UpTopic, v.DownTopic} {
			v.claim("system_id", "system", fmt.Sprintf("%d on %s %s", v.SystemID, topic, v.Broker))
		}
		return
	}
	if _, err := ParseEndpoint(v.Endpoint); err != nil {
		v.problem("endpoint", "%v", err)
	} else if v.UpTopic+v.DownTopic+v.Broker != "" {
		v.problem("endpoint", "must be mqtt, since a broker or topic is given")
	}
	v.claim("system_id", "system", fmt.Sprintf("%d on %s", v.SystemID, v.Line()))
}

func (v vehicleCheck) checkVDA5050(datum geo.Datum) {
	v.require("manufacturer", "serial", "map.id", "map.lat", "map.lon", "map.rotation_deg")
	v.Interface, v.Version, v.InstantActionsKey = cmp.Or(v.Interface, "uagv"), cmp.Or(v.Version, "2.0.0"), cmp.Or(v.InstantActionsKey, "both")
	v.topic("interface", v.Interface, "+#")
	v.topic("manufacturer", v.Manufacturer, "/+#")
	v.topic("serial", v.Serial, "/+#")
	v.claim("serial", "robot", v.Manufacturer+"/"+v.Serial)
	strictyaml.OneOf(v.doc, v.key+"instant_actions_key", v.InstantActionsKey, "both", "actions", "instantActions")
	strictyaml.Within(v.doc, v.key+"map.rotation_deg", v.Map.RotationDeg, -360, 360)
	strictyaml.Within(v.doc, v.key+"home", math.Hypot(v.Home.X, v.Home.Y), 0, 50_000)
	if !vdaVersion.MatchString(v.Version) {
		v.problem("version", "%q is not a 2.x version, such as 2.0.0 or 2.1.0", v.Version)
	}
	if err := v.Map.Origin().Plausible(); err != nil {
		v.problem("map.lat", "%v", err)
	}
	if datum == "" {
		v.doc.Problem("datum", "%s", datumNeeded)
	}
	origin := datum.ToWGS84(v.Map.Origin())
	v.Map.Lat, v.Map.Lon = origin.Lat, origin.Lon
}
