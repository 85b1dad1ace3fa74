package site

import (
	"slices"

	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/numeral"
)

// Kind is a kind of vehicle.
type Kind string

// The kinds of vehicle.
const (
	Drone Kind = "drone"
	Dog   Kind = "dog"
)

// Protocol is what a vehicle speaks.
type Protocol string

// The protocols.
const (
	JSON    Protocol = "json"
	DJI     Protocol = "dji"
	MAVLink Protocol = "mavlink"
	VDA5050 Protocol = "vda5050"
)

// DJI's gateways.
const (
	Dock    = "dock"
	RCPlus2 = "rc_plus_2"
)

// Vehicle is one drone or robot.
type Vehicle struct {
	ID      string   `yaml:"id"`
	Number  int      `yaml:"number"`
	Kind    Kind     `yaml:"kind"`
	Aliases []string `yaml:"aliases"`
	// SpeedMPS and EnduranceMin estimate how long a command takes, and how much battery.
	SpeedMPS     float64 `yaml:"speed_mps"`
	EnduranceMin float64 `yaml:"endurance_min"`
	// LaneSpacingM is the gap between the lanes of a search. Zero lets it follow the height.
	LaneSpacingM float64 `yaml:"lane_spacing_m"`
	// ReturnHeightM is what a DJI take-off sets. Zero lets it follow the ceiling.
	ReturnHeightM float64 `yaml:"return_height_m"`
	Connection
}

// Connection says how a vehicle is reached. If it changes, it may be another vehicle.
type Connection struct {
	Protocol Protocol `yaml:"protocol"`
	// Broker names one in the configuration. Empty is the usual one.
	Broker string `yaml:"broker"`
	// Watch is set for a vehicle that someone else commands. Nothing is ever sent to it.
	Watch bool `yaml:"watch"`
	DJISettings
	MAVLinkSettings
	VDA5050Settings
}

// DJISettings name an aircraft and its gateway.
type DJISettings struct {
	Gateway    string `yaml:"gateway"`
	GatewaySN  string `yaml:"gateway_sn"`
	AircraftSN string `yaml:"aircraft_sn"`
	// DRC is how the gateway opens its second connection to the vehicle's broker.
	DRC struct {
		Address      string `yaml:"address"`
		Username     string `yaml:"username"`
		PasswordFile string `yaml:"password_file"`
		TLS          bool   `yaml:"tls"`
	} `yaml:"drc"`
}

// MAVLinkSettings say where an autopilot is, and how voiced appears to it.
type MAVLinkSettings struct {
	Endpoint    string `yaml:"endpoint"`
	SystemID    int    `yaml:"system_id"`
	OwnSystemID int    `yaml:"own_system_id"`
	Heartbeat   bool   `yaml:"heartbeat"`
	UpTopic     string `yaml:"up_topic"`
	DownTopic   string `yaml:"down_topic"`
}

// VDA5050Settings name a robot, and tie its map to the ground.
type VDA5050Settings struct {
	Interface         string   `yaml:"interface"`
	Manufacturer      string   `yaml:"manufacturer"`
	Serial            string   `yaml:"serial"`
	Version           string   `yaml:"version"`
	InstantActionsKey string   `yaml:"instant_actions_key"`
	Map               RobotMap `yaml:"map"`
	Home              struct {
		X float64 `yaml:"x"`
		Y float64 `yaml:"y"`
	} `yaml:"home"`
}

// RobotMap has its origin at Lat and Lon, and its x axis RotationDeg anticlockwise from east.
type RobotMap struct {
	ID          string  `yaml:"id"`
	Lat         float64 `yaml:"lat"`
	Lon         float64 `yaml:"lon"`
	RotationDeg float64 `yaml:"rotation_deg"`
}

// Origin is the map's 0,0.
func (m RobotMap) Origin() geo.Point { return geo.Point{Lat: m.Lat, Lon: m.Lon} }

// Spoken is the vehicle's name in speech, such as 二号机.
func (v Vehicle) Spoken() string {
	if v.Kind == Dog {
		return numeral.Spell(float64(v.Number)) + "号机器狗"
	}
	return numeral.Spell(float64(v.Number)) + "号机"
}

// Flies reports whether the vehicle is an aircraft.
func (v Vehicle) Flies() bool { return v.Kind == Drone }

// Can reports whether this kind of vehicle can do an action, on some protocol.
func (v Vehicle) Can(action intent.Action) bool {
	return v.Flies() || !slices.Contains([]intent.Action{intent.Takeoff, intent.Land, intent.SetHeight, intent.Orbit, intent.Search}, action)
}
