package daemon

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"voiced/internal/alarm"
	"voiced/internal/health"
	"voiced/internal/ledger"
	"voiced/internal/site"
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

// incident is the incident's file, with an alarm for when it cannot be written.
type incident struct {
	*store.Incident
	alarms *alarm.Watcher
}

func (i incident) Append(table store.Table, at time.Time, values ...any) error {
	err := i.Incident.Append(table, at, values...)
	i.alarms.Set(alarm.Storage, err != nil, time.Now())
	return err
}

// openIncident leaves the daemon without records, and able to command, if the file cannot be used.
func (d *Daemon) openIncident() *ledger.Ledger {
	file, err := store.OpenIncident(d.config.DataDir)
	var book ledger.Book
	if err == nil {
		d.closers = append(d.closers, func() { _ = file.Close() })
		book, err = readBook(file)
	}
	if err != nil {
		d.log.Error("no records, tracks or notifications will be kept", "error", err)
		d.alarms.Set(alarm.Storage, true, time.Now())
		return nil
	}
	d.incident = &incident{file, d.alarms}
	return ledger.New(book, func(added ledger.Book) error {
		values := make([]any, len(added))
		for i, entry := range added {
			values[i] = entry
		}
		return d.incident.Append(store.Records, time.Now(), values...)
	})
}

// rows serves the commands that read while the daemon holds the file.
func (d *Daemon) rows(table store.Table, after uint64, limit int) ([]store.Row, error) {
	if d.incident == nil {
		return nil, errNoIncident
	}
	return d.incident.After(table, after, limit)
}

func readBook(file *store.Incident) (ledger.Book, error) {
	rows, err := file.After(store.Records, 0, math.MaxInt)
	if err != nil {
		return nil, err
	}
	return store.Decode[ledger.Entry](rows)
}

// withChanges gives a site the changes that were made to it by voice.
func withChanges(s *site.Site, journal *store.Journal) (*site.Site, error) {
	entries, err := journal.Current()
	var changes []site.Change
	for _, entry := range entries {
		if entry.Type != store.SiteEntry {
			continue
		}
		changes = append(changes, site.Change{})
		if err := json.Unmarshal(entry.Details, &changes[len(changes)-1]); err != nil {
			return nil, fmt.Errorf("the change to the site in journal entry %d is damaged: %w", entry.Seq, err)
		}
	}
	return s.With(changes...), err
}

func (d *Daemon) every(interval time.Duration, work func()) {
	d.run(func(ctx context.Context) {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for ctx.Err() == nil {
			work()
			select {
			case <-ticker.C:
			case <-ctx.Done():
			}
		}
	})
}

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
