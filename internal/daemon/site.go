package daemon

import (
	"encoding/json"
	"fmt"

	"voiced/internal/phrase"
	"voiced/internal/site"
	"voiced/store"
)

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

// Reload reads the site and the handbook again. On any error in the site, the old one stays.
func (d *Daemon) Reload() {
	d.loadHandbook()
	if err := d.reload(); err != nil {
		d.log.Error("kept the old site", "error", err)
		d.news.Notice(phrase.ReloadFailed)
		return
	}
	d.log.Info("reloaded the site")
	d.news.Notice(phrase.Reloaded)
}

func (d *Daemon) reload() error {
	s, err := site.Load(d.config.Site)
	if err != nil {
		return err
	}
	if err := d.brokers.Check(s); err != nil {
		return err
	}
	if err := d.Dialog.Reload(s); err != nil {
		return err
	}
	d.fleet.Serve(s.Vehicles)
	return nil
}
