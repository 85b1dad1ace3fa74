package daemon

import (
	"io"

	"voiced/internal/control"
	"voiced/store"
)

// Status is the box's health, and the console's addresses.
func (d *Daemon) Status() control.Status {
	status := control.Status{Report: d.Health()}
	if page := d.console.Load(); page != nil {
		status.Console = page.Addresses()
	}
	return status
}

func (d *Daemon) startControl(journal *store.Journal) error {
	server, err := control.Listen(d.config.DataDir, control.Daemon{
		Dialog: d.Dialog, Journal: journal, Rows: d.rows, Status: d.Status,
		Snapshot: func(file string, w io.Writer) error {
			switch {
			case file == store.JournalFile:
				return journal.Snapshot(w)
			case d.incident == nil:
				return errNoIncident
			}
			return d.incident.Snapshot(w)
		},
	})
	if err == nil {
		d.run(server.Run)
	}
	return err
}
