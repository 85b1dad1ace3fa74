package daemon

import (
	"time"

	"voiced/internal/alarm"
	"voiced/internal/health"
	"voiced/internal/track"
	"voiced/store"
)

const (
	watchInterval = 250 * time.Millisecond
	trackInterval = time.Second
	// Rows of fixes, at most one a second: about six days of flying without a break.
	maxTrackRows = 500_000
	diskInterval = 10 * time.Second
)

// startWatching gives the alarms a loop of their own, which never touches the disk.
func (d *Daemon) startWatching() {
	beat := d.pulse.Watch("alarms")
	d.every(watchInterval, func() {
		d.alarms.Observe(d.commander.Situation(), time.Now())
		beat()
	})
	d.every(diskInterval, func() {
		if free, err := health.FreeBytes(d.config.DataDir); err == nil {
			d.alarms.Set(alarm.DiskLow, free < health.LowDiskBytes, time.Now())
		}
	})
	if d.incident == nil {
		return
	}
	var sampler track.Sampler
	d.every(trackInterval, func() {
		if fixes := sampler.Sample(d.commander.Situation(), time.Now()); len(fixes) > 0 && d.incident.Append(store.Tracks, time.Now(), fixes) == nil {
			_, _ = d.incident.Trim(store.Tracks, func(_ store.Row, newer int) bool { return newer >= maxTrackRows }) // it is tried again in a second
		}
	})
}
