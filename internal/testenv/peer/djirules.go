package peer

import (
	"fmt"
	"math"
	"regexp"
	"slices"
)

type object = map[string]any

// rule says what is wrong with a value, or nothing.
type rule func(value any) string

func between(low, high float64) rule {
	return func(value any) string {
		if number, ok := value.(float64); !ok || number < low || number > high {
			return fmt.Sprintf("%v is not from %v to %v", value, low, high)
		}
		return ""
	}
}

func whole(low, high float64) rule {
	return func(value any) string {
		if number, _ := value.(float64); number != math.Round(number) {
			return fmt.Sprintf("%v is not whole", value)
		}
		return between(low, high)(value)
	}
}

func text(pattern string) rule {
	return func(value any) string {
		if s, ok := value.(string); !ok || !regexp.MustCompile("^("+pattern+")$").MatchString(s) {
			return fmt.Sprintf("%v is not %s", value, pattern)
		}
		return ""
	}
}

func boolean(value any) string {
	if _, ok := value.(bool); !ok {
		return "is not a boolean"
	}
	return ""
}

func listOfOne(item rule) rule {
	return func(value any) string {
		if list, _ := value.([]any); len(list) == 1 {
			return item(list[0])
		}
		return "is not a list of one"
	}
}

// fields wants exactly these.
type fields map[string]rule

func (f fields) check(value any) string {
	given, ok := value.(object)
	if !ok {
		return "is not an object"
	}
	for key := range given {
		if f[key] == nil {
			return key + " is unknown"
		}
	}
	for key, check := range f {
		if fault := check(given[key]); fault != "" {
			return key + ": " + fault
		}
	}
	return ""
}

const uuidPattern = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"

func envelope(data rule) fields {
	return fields{"tid": text(uuidPattern), "bid": text(uuidPattern), "timestamp": whole(1e12, 1e13), "data": data}
}

// methodRules gives the data of each method that a gateway has on a topic, from DJI's reference, or nil.
func methodRules(dock bool, topic, method string) fields {
	camera := fields{"payload_index": text("81-0-0")}
	cameras := map[string]fields{
		"camera_photo_take": camera, "camera_recording_start": camera, "camera_recording_stop": camera,
		"camera_mode_switch": {"payload_index": camera["payload_index"], "camera_mode": whole(0, 3)},
	}
	switch {
	case topic == "drc/down" && !dock && len(method) > 4 && cameras[method[4:]] != nil:
		return cameras[method[4:]]
	case topic == "drc/down":
		return map[string]fields{"heart_beat": {"timestamp": whole(1e12, 1e13)}, "drone_emergency_stop": {}, "drc_emergency_landing": {}}[method]
	case dock && cameras[method] != nil:
		return cameras[method]
	case dock && method == "payload_authority_grab":
		return camera
	case dock && slices.Contains([]string{"flight_authority_grab", "flighttask_pause"}, method):
		return fields{}
	case !dock && method == "cloud_control_auth_request":
		return fields{"user_id": text(".+"), "user_callsign": text(".+"), "control_keys": listOfOne(text("flight"))}
	}
	return map[string]fields{
		"fly_to_point_stop": {}, "return_home": {}, "return_home_cancel": {},
		"takeoff_to_point": {
			"flight_id": text(uuidPattern), "target_latitude": between(-90, 90), "target_longitude": between(-180, 180), "target_height": between(2, 1500),
			"security_takeoff_height": between(20, 1500), "commander_flight_height": between(2, 3000), "commander_flight_mode": whole(0, 1),
			"rth_altitude": whole(2, 1500), "rth_mode": whole(1, 1), "rc_lost_action": whole(0, 2), "commander_mode_lost_action": whole(0, 1), "max_speed": whole(1, 15),
		},
		"fly_to_point": {
			"fly_to_id": text(uuidPattern), "max_speed": whole(1, 15),
			"points": listOfOne(fields{"latitude": between(-90, 90), "longitude": between(-180, 180), "height": between(2, 10000)}.check),
		},
		"drc_mode_enter": {"osd_frequency": whole(1, 30), "hsi_frequency": whole(1, 30), "mqtt_broker": fields{
			"address": text(`.+:\d+`), "client_id": text(".+"), "username": text(".*"), "password": text(".*"), "expire_time": whole(1e9, 1e10), "enable_tls": boolean,
		}.check},
	}[method]
}
