package daemon

import (
	"errors"
	"math"
	"time"

	"voiced/internal/alarm"
	"voiced/internal/ledger"
	"voiced/store"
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

var errNoIncident = errors.New("the daemon could not open incident.db; its log says why")
