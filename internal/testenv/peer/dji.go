package peer

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"voiced/internal/geo"
	"voiced/internal/link"
)

const (
	djiTick         = 100 * time.Millisecond
	ticksPerOSD     = 20
	groundEllipsoid = 571.3
	// The aircraft's mode_code.
	standby, preparing, hovering, takingOff, wayline, returning, landing, commanded = 0, 1, 3, 4, 5, 9, 10, 17
)

type waypoint struct {
	geo.Point
	heightM float64
}

// gateway is a dock or an RC Plus 2 with its aircraft. It refuses whatever DJI's reference does not allow.
type gateway struct {
	*Peer
	conn             *link.Conn
	dock             bool
	serial, aircraft string

	mu                        sync.Mutex
	fault                     string
	pad                       geo.Point
	at                        waypoint
	route                     []waypoint
	mode, waking, cameraMode  int
	speedMPS, across, up      float64
	cruiseM, returnM          float64
	inControl, inDRC          bool
	progress, idField, flight string
	seq                       float64
}

func (p *Peer) startDJI(id string, pad geo.Point, dock bool, broker link.Broker) {
	g := &gateway{
		Peer: p, conn: link.New(broker, slog.New(slog.DiscardHandler)), dock: dock, serial: "GW" + id, aircraft: "AC" + id,
		pad: pad, at: waypoint{Point: pad}, cruiseM: 300, returnM: 100, // as someone else left it
		inControl: !dock,
	}
	for _, topic := range []string{"services", "property/set", "drc/down", "events_reply"} {
		g.conn.Subscribe("thing/product/"+g.serial+"/"+topic, func(_ string, payload []byte) { g.hear(topic, payload) })
	}
	p.Keys = fmt.Sprintf("protocol: dji, gateway: %s, gateway_sn: %s, aircraft_sn: %s, drc: {address: '%s'}",
		map[bool]string{true: "dock", false: "rc_plus_2"}[dock], g.serial, g.aircraft, broker.URL.Host)
	p.Fault = g.setFault
	p.run(g.conn.Run, g.fly)
}

func (g *gateway) publish(serial, topic string, message object) {
	if g.fault == "mute" && topic != "osd" && topic != "state" {
		return
	}
	stamped := object{"tid": uuid.NewString(), "bid": uuid.NewString(), "timestamp": time.Now().UnixMilli()}
	maps.Copy(stamped, message)
	payload, _ := json.Marshal(stamped)
	_ = g.conn.Publish("thing/product/"+serial+"/"+topic, payload)
}

func (g *gateway) state(serial string, data object) { g.publish(serial, "state", object{"data": data}) }

func (g *gateway) event(method string, data object) {
	g.publish(g.serial, "events", object{"method": method, "need_reply": 1, "data": data})
}

func (g *gateway) hear(topic string, payload []byte) {
	g.mu.Lock()
	defer g.mu.Unlock()
	var m object
	_ = json.Unmarshal(payload, &m)
	method, _ := m["method"].(string)
	data, _ := m["data"].(object)
	rules := methodRules(g.dock, topic, method)
	wanted, reply := envelope(rules.check), object{"tid": m["tid"], "bid": m["bid"], "method": method}
	switch wanted["method"] = text(".+"); topic {
	case "events_reply":
		wanted["data"] = fields{"result": whole(0, 0)}.check
	case "property/set":
		for method = range data {
			rules = fields{method: fields{"commander_flight_height": between(2, 3000), "commander_flight_mode": whole(0, 1)}[method]}
		}
		wanted = envelope(rules.check)
	case "drc/down":
		wanted = fields{"method": text(".+"), "seq": whole(g.seq+1, 1e9), "data": rules.check}
		g.seq, _ = m["seq"].(float64)
	}
	if fault := wanted.check(m); fault != "" || rules == nil && topic != "events_reply" {
		g.t.Errorf("the gateway refuses %s on %s: %s", payload, topic, fault)
		return
	}
	switch {
	case topic == "property/set":
		result := 0
		if height, isHeight := data["commander_flight_height"].(float64); !g.inControl && !g.dock {
			result = 319030
		} else if isHeight {
			g.cruiseM = height
		}
		g.publish(g.serial, "property/set_reply", object{"tid": m["tid"], "bid": m["bid"], "data": object{method: object{"result": result}}})
	case topic == "services":
		reply["data"] = object{"result": g.obey(method, data)}
		g.publish(g.serial, "services_reply", reply)
	case topic == "drc/down" && g.inDRC:
		if method != "heart_beat" {
			data = object{"result": g.obey(strings.TrimPrefix(method, "drc_"), data)}
		}
		g.publish(g.serial, "drc/up", object{"method": method, "seq": m["seq"], "data": data})
	}
}

func (g *gateway) asleep() bool { return g.dock && g.mode == standby }

// obey returns the result code.
func (g *gateway) obey(method string, data object) int {
	if !strings.HasSuffix(method, "_grab") && method != "drc_mode_enter" {
		g.note(method)
	}
	number := func(from object, key string) float64 { return from[key].(float64) }
	target := func(from object, prefix string) waypoint {
		return waypoint{geo.Point{Lat: number(from, prefix+"latitude"), Lon: number(from, prefix+"longitude")}, number(from, prefix+"height") - groundEllipsoid}
	}
	switch {
	case method == "flight_authority_grab" && g.asleep():
		return 325004
	case method == "flight_authority_grab":
		g.setControl(true)
	case method == "cloud_control_auth_request", method == "payload_authority_grab":
	case method == "drc_mode_enter":
		g.inDRC = true
	case method == "takeoff_to_point" && g.mode == standby && (g.dock || g.inControl):
		if g.fault == "reject" {
			return 336002
		}
		g.mode, g.waking, g.speedMPS, g.returnM = preparing, 20, number(data, "max_speed"), number(data, "rth_altitude")
		g.cruiseM = number(data, "commander_flight_height")
		g.setControl(true)
		g.begin("takeoff_to_point_progress", "flight_id", data, max(g.cruiseM, number(data, "security_takeoff_height")), target(data, "target_"))
	case !g.inControl:
		return 319030
	case method == "fly_to_point" && g.mode == hovering:
		if g.fault == "reject" {
			return 336002
		}
		g.mode, g.speedMPS = commanded, number(data, "max_speed")
		g.begin("fly_to_point_progress", "fly_to_id", data, max(g.cruiseM, g.at.heightM, 20), target(data["points"].([]any)[0].(object), ""))
	case method == "fly_to_point_stop" && (g.mode == commanded || g.mode == takingOff), method == "flighttask_pause" && g.mode == wayline,
		method == "return_home_cancel" && g.mode == returning, method == "drone_emergency_stop" && g.mode >= hovering:
		g.halt(0)
	case method == "return_home" && g.mode >= hovering:
		g.turnHome(7)
	case method == "emergency_landing" && g.mode >= hovering:
		g.halt(0)
		g.mode, g.route = landing, []waypoint{{Point: g.at.Point}}
	case method == "camera_mode_switch":
		g.cameraMode = int(number(data, "camera_mode"))
	case method == "camera_photo_take" && g.cameraMode == 0, strings.HasPrefix(method, "camera_recording") && g.cameraMode == 1:
	default:
		return 314000
	}
	return 0
}

func (g *gateway) setControl(ours bool) {
	if g.inControl = ours; g.dock {
		g.state(g.aircraft, object{"control_source": map[bool]string{true: "A", false: "B"}[ours]})
	} else {
		g.state(g.serial, object{"is_cloud_control_auth": ours})
	}
}

func (g *gateway) begin(progress, idField string, data object, cruiseM float64, to waypoint) {
	if to.heightM <= 0 || cruiseM > 120 || to.heightM > 120 {
		g.t.Errorf("the aircraft would cruise at %v m and end at %v m", cruiseM, to.heightM)
	}
	g.progress, g.idField, g.flight = progress, idField, data[idField].(string)
	g.route = []waypoint{{g.at.Point, cruiseM}, {to.Point, cruiseM}, to}
}

func (g *gateway) tell(status string, result int) {
	if g.flight != "" {
		g.event(g.progress, object{g.idField: g.flight, "status": status, "result": result, "way_point_index": 0})
	}
	if status != "wayline_progress" {
		g.flight = ""
	}
}

func (g *gateway) halt(result int) {
	g.tell("wayline_cancel", result)
	g.mode, g.route = hovering, nil
}

func (g *gateway) turnHome(reason int) {
	g.halt(0)
	height := max(g.at.heightM, g.returnM)
	g.mode, g.route = returning, []waypoint{{g.at.Point, height}, {g.pad, height}, {Point: g.pad}}
	g.state(g.aircraft, object{"mode_code_reason": reason})
}

func (g *gateway) setFault(fault string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case fault == "manual":
		g.setControl(false)
		g.event("joystick_invalid_notify", object{"reason": 4})
		g.halt(0)
	case fault == "failsafe":
		g.turnHome(1)
	case fault == "wayline":
		g.mode, g.route = wayline, []waypoint{{g.at.Moved(0, 3000), g.at.heightM}}
	case fault == "unauthorised":
		g.inControl = false
	case fault == "none" && slices.Contains([]string{"manual", "unauthorised"}, g.fault):
		g.setControl(true)
	case fault == "none" && g.fault == "failsafe":
		g.halt(0)
	}
	g.fault = fault
}

func (g *gateway) fly(ctx context.Context) {
	for tick := 0; ctx.Err() == nil; tick++ {
		g.mu.Lock()
		if g.advance(djiTick.Seconds() * speedUp); tick%ticksPerOSD == 0 {
			g.report()
		}
		g.mu.Unlock()
		time.Sleep(djiTick)
	}
}

func (g *gateway) advance(seconds float64) {
	const climbMPS = 6
	if g.across, g.up = 0, 0; g.mode == preparing {
		if g.waking--; g.waking == 0 {
			g.mode = takingOff
		}
		return
	}
	if len(g.route) == 0 {
		return
	}
	switch to := g.route[0]; {
	case g.at.Distance(to.Point) > g.speedMPS*seconds:
		g.at.Point, g.across = g.at.Moved(g.at.Bearing(to.Point), g.speedMPS*seconds), g.speedMPS
	case math.Abs(to.heightM-g.at.heightM) > climbMPS*seconds:
		g.up = math.Copysign(climbMPS, to.heightM-g.at.heightM)
		g.at = waypoint{to.Point, g.at.heightM + g.up*seconds}
	default:
		g.at, g.route = to, g.route[1:]
		if next, changes := map[int]int{takingOff: commanded, returning: landing}[g.mode]; changes && (g.mode == takingOff || len(g.route) == 1) {
			g.mode = next
		}
	}
	if len(g.route) == 0 && g.at.heightM == 0 {
		g.mode, g.inDRC = standby, false
	} else if len(g.route) == 0 {
		g.mode = hovering
		g.tell("wayline_ok", 0)
	}
}

// report sends a dock's OSD in three parts, and nothing for an aircraft asleep in it.
func (g *gateway) report() {
	osd := func(serial string, data object) { g.publish(serial, "osd", object{"data": data}) }
	flag := map[bool]int{true: 1}
	if g.tell("wayline_progress", 0); g.dock {
		osd(g.serial, object{"job_number": 492, "backup_battery": object{"voltage": 26631}})
		osd(g.serial, object{"flighttask_step_code": 5, "drone_charge_state": object{"state": 0, "capacity_percent": 95}})
		osd(g.serial, object{
			"latitude": g.pad.Lat, "longitude": g.pad.Lon, "height": groundEllipsoid, "mode_code": 4 * flag[!g.asleep()], "drone_in_dock": flag[g.at == waypoint{Point: g.pad}],
			"rainfall": 3 * flag[g.fault == "rain"], "wind_speed": 2.5, "emergency_stop_state": 0, "sub_device": object{"device_sn": g.aircraft},
		})
	}
	if g.asleep() {
		return
	}
	data := object{
		"latitude": g.at.Lat, "longitude": g.at.Lon, "height": groundEllipsoid + g.at.heightM, "elevation": g.at.heightM, "mode_code": g.mode,
		"attitude_head": -72.6, "horizontal_speed": g.across, "vertical_speed": g.up, "battery": object{"capacity_percent": 94}, "81-0-0": object{"gimbal_pitch": 0},
	}
	if g.dock {
		data["rth_altitude"], data["cameras"] = g.returnM, []object{{"payload_index": "81-0-0", "camera_mode": g.cameraMode}}
	}
	osd(g.aircraft, data)
}
