package dji

import (
	"cmp"
	"encoding/json"
	"math"
	"regexp"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
	"voiced/internal/geo"
)

const (
	osdInterval = 2 * time.Second
	osdLife     = 5 * time.Second
	// slowLife is for what comes in another part of the OSD than the position.
	slowLife    = 15 * time.Second
	mostWindMPS = 12
	heavyRain   = 3
)

var payloadIndex = regexp.MustCompile(`^\d{1,5}-\d{1,5}-\d{1,5}$`)

type place struct{ Latitude, Longitude, Height *float64 }

// point is nil without a fix, which shows as 0,0.
func (p place) point() *geo.Point {
	if p.Latitude == nil || p.Longitude == nil || !(geo.Point{Lat: *p.Latitude, Lon: *p.Longitude}).Valid() {
		return nil
	}
	return &geo.Point{Lat: *p.Latitude, Lon: *p.Longitude}
}

type charge struct {
	CapacityPercent *float64 `json:"capacity_percent"`
}

type camera struct {
	PayloadIndex   string `json:"payload_index"`
	RecordingState int    `json:"recording_state"`
}

// aircraft merges the OSD and the state, either of which may come in parts.
type aircraft struct {
	position, home                 drive.Reading[geo.Point]
	elevationM, groundM            drive.Reading[float64]
	headingDeg, speedMPS, climbMPS drive.Reading[float64]
	batteryPct, returnM            drive.Reading[float64]
	mode, cruiseMode               drive.Reading[int]
	controlSource                  drive.Reading[string]
	camera                         drive.Reading[camera]
	control
}

func (d *driver) hearAircraft(m message) error {
	var o struct {
		place
		Elevation     *float64
		AttitudeHead  *float64 `json:"attitude_head"`
		Speed         *float64 `json:"horizontal_speed"`
		Climb         *float64 `json:"vertical_speed"`
		HomeLatitude  *float64 `json:"home_latitude"`
		HomeLongitude *float64 `json:"home_longitude"`
		ReturnM       *float64 `json:"rth_altitude"`
		CruiseMode    *int     `json:"commander_flight_mode"`
		Mode          *int     `json:"mode_code"`
		Reason        *int     `json:"mode_code_reason"`
		ControlSource *string  `json:"control_source"`
		Battery       charge
		Cameras       []camera
	}
	if err := drive.DecodeJSON(m.Data, &o); err != nil {
		return err
	}
	a, elevation := &d.aircraft, fleet.Within(o.Elevation, -10_000, 10_000)
	a.position.Take(o.point())
	a.home.Take(place{Latitude: o.HomeLatitude, Longitude: o.HomeLongitude}.point())
	if a.elevationM.Take(elevation); elevation != nil && fleet.Within(o.Height, -1000, 15_000) != nil && o.point() != nil {
		a.groundM.Take(new(*o.Height - *elevation))
	}
	a.headingDeg.Take(fleet.Within(o.AttitudeHead, -180, 360))
	a.speedMPS.Take(fleet.Within(o.Speed, 0, 200))
	a.climbMPS.Take(o.Climb)
	a.batteryPct.Take(fleet.Within(o.Battery.CapacityPercent, 0, 100))
	a.returnM.Take(fleet.Within(o.ReturnM, 1, 10_000))
	a.cruiseMode.Take(o.CruiseMode)
	a.mode.Take(o.Mode)
	a.controlSource.Take(o.ControlSource)
	a.noteReason(o.Reason)
	d.findCamera(o.Cameras, m.Data)
	if o.point() != nil {
		d.reportAircraft()
	}
	return nil
}

// findCamera falls back on the key that is named after the payload, since a Matrice 4 lists no cameras.
func (d *driver) findCamera(listed []camera, data []byte) {
	if len(listed) > 0 && payloadIndex.MatchString(listed[0].PayloadIndex) {
		d.aircraft.camera.Take(&listed[0])
		return
	}
	var fields map[string]json.RawMessage
	if d.aircraft.camera.Ever() != nil || json.Unmarshal(data, &fields) != nil {
		return
	}
	for key := range fields {
		if payloadIndex.MatchString(key) {
			d.aircraft.camera.Take(&camera{PayloadIndex: key})
		}
	}
}

func (d *driver) reportAircraft() {
	a := &d.aircraft
	if a.mode.Within(osdLife) == nil || a.elevationM.Within(osdLife) == nil || a.mode.Value == modeNotConnected {
		return
	}
	t := fleet.Telemetry{
		Pose: fleet.Pose{Point: a.position.Value, HeightM: a.elevationM.Value}, State: d.state(), Interval: osdInterval,
		SpeedMPS: a.speedMPS.Within(osdLife), BatteryPct: a.batteryPct.Within(slowLife), ReturnHeightM: a.returnM.Ever(),
	}
	if heading := a.headingDeg.Within(osdLife); heading != nil {
		t.HeadingDeg = new(math.Mod(*heading+360, 360))
	}
	if t.State == fleet.Ground && !d.isDock() { // home is sent only when it changes, which may have been before voiced listened
		a.home.Take(&t.Point)
	}
	if t.Home = cmp.Or(a.home.Ever(), d.gateway.position.Ever()); t.State == fleet.Ground {
		t.Unready = d.unready()
	}
	a.reportedAt = time.Now()
	d.Report(t)
	d.stopHeldTakeoff()
}

// onEllipsoid converts a height above the take-off point, as every target's must be.
func (d *driver) onEllipsoid(heightM float64) (float64, error) {
	ground := d.aircraft.groundM.Within(osdLife)
	if d.docked() { // the dock is surveyed, and an aircraft that has just woken is still finding its height
		ground = cmp.Or(d.gateway.heightM.Ever(), ground)
	}
	if ground == nil {
		return 0, drive.Refusal("起飞点的高程未知")
	}
	return math.Round((*ground+heightM)*10) / 10, nil
}
