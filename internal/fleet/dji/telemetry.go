package dji

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"regexp"
	"slices"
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
	batteryPct, returnM, cruiseM   drive.Reading[float64]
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
		CruiseM       *float64 `json:"commander_flight_height"`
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
	a.cruiseM.Take(o.CruiseM)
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

// gateway merges the parts of a dock's OSD.
type gateway struct {
	position                     drive.Reading[geo.Point]
	heightM, batteryPct, windMPS drive.Reading[float64]
	mode, inDock, stopped, rain  drive.Reading[int]
	// authorised is whether an RC's pilot has handed over.
	authorised drive.Reading[bool]
}

func (d *driver) hearGateway(m message) error {
	var o struct {
		place
		Charge    charge   `json:"drone_charge_state"`
		Wind      *float64 `json:"wind_speed"`
		Mode      *int     `json:"mode_code"`
		InDock    *int     `json:"drone_in_dock"`
		Stopped   *int     `json:"emergency_stop_state"`
		Rainfall  *int
		SubDevice struct {
			DeviceSN string `json:"device_sn"`
		} `json:"sub_device"`
		Authorised *bool     `json:"is_cloud_control_auth"`
		Granted    *[]string `json:"cloud_control_auth"`
	}
	if err := drive.DecodeJSON(m.Data, &o); err != nil {
		return err
	}
	g := &d.gateway
	if !d.isDock() {
		if o.Granted != nil {
			o.Authorised = new(slices.Contains(*o.Granted, "flight"))
		}
		d.noteAuthority(o.Authorised)
		return nil
	}
	if sn := o.SubDevice.DeviceSN; sn != "" {
		d.aircraft.another = sn != d.Vehicle.AircraftSN
	}
	if g.position.Take(o.point()); o.point() != nil {
		g.heightM.Take(fleet.Within(o.Height, -1000, 15_000))
	}
	g.batteryPct.Take(fleet.Within(o.Charge.CapacityPercent, 0, 100))
	g.windMPS.Take(o.Wind)
	g.mode.Take(o.Mode)
	g.inDock.Take(o.InDock)
	g.stopped.Take(o.Stopped)
	g.rain.Take(o.Rainfall)
	if d.aircraft.another {
		return errors.New("the dock is paired with another aircraft than aircraft_sn")
	}
	// A docked aircraft is usually switched off, and its dock speaks for it.
	if d.docked() && g.position.Ever() != nil && (o.InDock != nil || o.point() != nil) && time.Since(d.aircraft.reportedAt) > osdInterval*3/2 {
		d.Report(fleet.Telemetry{
			Pose: fleet.Pose{Point: g.position.Value}, State: fleet.Ground, Interval: osdInterval,
			BatteryPct: g.batteryPct.Within(slowLife), Home: g.position.Ever(), Unready: d.unready(),
		})
	}
	return nil
}

func (d *driver) docked() bool {
	return d.gateway.inDock.Within(osdLife) != nil && d.gateway.inDock.Value == 1
}

// unready is why a dock should not launch.
func (d *driver) unready() string {
	const dockIdle, dockWorking = 0, 4
	switch g := d.gateway; {
	case !d.isDock():
	case d.aircraft.another:
		return "和机场的配对不符"
	case g.mode.Within(slowLife) == nil:
		return "的机场状态未知"
	case !d.docked():
		return "不在机场里"
	case g.stopped.Value != 0:
		return "的机场按了急停"
	case g.mode.Value == dockWorking:
		return "的机场还在作业"
	case g.mode.Value != dockIdle:
		return "的机场在调试或升级"
	case g.rain.Value >= heavyRain:
		return "的机场在下大雨"
	case g.windMPS.Value > mostWindMPS:
		return "的机场风太大"
	}
	return ""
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
