package daemon

import (
	"voiced/internal/console"
	"voiced/internal/ledger"
	"voiced/store"
)

// startConsole leaves the daemon able to command by voice if there can be none.
func (d *Daemon) startConsole(journal *store.Journal, records *ledger.Ledger) {
	if d.config.Console.Listen == "" {
		return
	}
	page, err := console.New(d.config.Console, d.config.DataDir, console.Box{
		Dialog: d.Dialog, Situation: d.commander.Situation, Waiting: d.commander.Waiting, Alarms: d.alarms.Active, Health: d.Health,
		Journal: journal.Last, NewKey: d.listener.NewKey, Metrics: d.metrics.Handler(d.Health),
		Records: func() ledger.Book {
			if records == nil {
				return nil
			}
			return records.Book()
		},
	}, d.log)
	if err != nil {
		d.log.Error("there is no console", "error", err)
		return
	}
	d.console.Store(page)
	d.subscribe("console", 0, page.Show)
	d.metrics.Drops("console_pages", page.Dropped)
	d.running.Go(page.Start(d.ctx))
}

func (d *Daemon) screens() int {
	if page := d.console.Load(); page != nil {
		return page.Screens()
	}
	return 0
}
