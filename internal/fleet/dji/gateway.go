package dji

import (
	"errors"
	"slices"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
	"voiced/internal/geo"
)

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
