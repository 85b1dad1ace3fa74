package daemon

import (
	"context"
	"slices"

	"voiced/internal/alarm"
	"voiced/internal/config"
	"voiced/internal/health"
)

// Health may be called concurrently.
func (d *Daemon) Health() health.Report {
	report := health.Report{Level: d.meter.Level(), Talking: d.listener.Talking()}
	// A loop that is stuck may hold a lock that the other questions need.
	if stalled := d.pulse.Stalled(); len(stalled) > 0 {
		report.Parts = []health.Part{{Name: health.Loops, State: health.Down, Of: stalled}}
		return report
	}
	situation, alarms := d.commander.Situation(), d.alarms.Active()
	var cutOff, silent []string
	for _, v := range situation.Site.Vehicles {
		if status := situation.Vehicles[v.ID]; !status.LinkUp {
			cutOff = append(cutOff, v.ID)
		} else if !status.Fresh() {
			silent = append(silent, v.ID)
		}
	}
	raised := func(kind alarm.Kind) bool {
		return slices.ContainsFunc(alarms, func(a alarm.Alarm) bool { return a.Kind == kind })
	}
	recogniser := health.Check(health.Recogniser, !d.engines.Hears(), health.Down)
	if recogniser.State == health.Down && d.config.Audio.Input == config.None {
		recogniser.State = health.Off
	}
	report.Parts = []health.Part{
		{Name: health.Loops, State: health.OK},
		health.Check(health.Links, len(cutOff) > 0, health.Down, cutOff...),
		health.Check(health.Vehicles, len(silent)+len(cutOff) > 0, health.Degraded, slices.Concat(cutOff, silent)...),
		d.devicePart(health.Microphone), d.devicePart(health.TalkKey), d.devicePart(health.Speaker), recogniser,
		health.Check(health.Storage, raised(alarm.Storage), health.Down),
		health.Check(health.Disk, raised(alarm.DiskLow), health.Degraded),
	}
	return report
}

// attached is one of the devices that make up a part.
type attached struct{ part, name string }

func (d *Daemon) devicePart(name string) health.Part {
	part := health.Part{Name: name, State: health.Off}
	for key, works := range d.devices.Range {
		if device, _ := key.(attached); device.part == name && part.State != health.Down {
			part = health.Check(name, works == false, health.Down)
		}
	}
	return part
}

// Supervise reports to systemd until ctx ends.
func (d *Daemon) Supervise(ctx context.Context) {
	health.Supervise(ctx, &d.pulse, func() string { return d.Health().Summary() })
}
