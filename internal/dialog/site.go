package dialog

import (
	"encoding/json"
	"slices"
	"time"

	"voiced/internal/conversation"
	"voiced/internal/event"
	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/phrase"
	"voiced/internal/plan"
	"voiced/internal/site"
	"voiced/internal/understand"
	"voiced/store"
)

// Reload moves the whole conversation to a site that has been read again, with the changes made by voice.
// On an error the old site stays.
func (d *Dialog) Reload(filed *site.Site) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	current := d.understander.Load()
	next, err := current.For(filed.With(current.Site.Changes...))
	if err == nil {
		err = d.moveTo(next)
	}
	if err == nil {
		d.conversation = conversation.Conversation{}
	}
	return err
}

func (d *Dialog) moveTo(next *understand.Understander) error {
	if err := d.commander.Reload(next.Site); err != nil {
		return err
	}
	d.understander.Store(next)
	d.aggregator.Discard(commandKind)
	d.siteChanged(next)
	return nil
}

// changeSite makes a new place at once. A zone, a limit or a removal waits for a confirmation.
func (d *Dialog) changeSite(t *turn, m intent.Meaning, now time.Time) {
	current, spoken := d.understander.Load(), *m.Site
	spoken.Spot = d.conversation.Locate(current.Site, spoken.Spot, now)
	change, objection := current.Site.Resolve(spoken, d.position)
	switch {
	case objection != "":
		t.tell(d.wording().Unchanged(objection))
	case change.Kind != intent.ChangePlace || change.Remove:
		d.tell(t, d.commander.ProposeChange(change, m.Text))
	case d.apply(t, plan.Confirmed{Change: change, Text: m.Text}, spoken.Spot):
		d.conversation.Mention(spoken.Vehicles, change.Name, now)
	}
}

func (d *Dialog) position(vehicle string, home bool) (geo.Point, bool) {
	status := d.commander.Situation().Vehicles[vehicle]
	if home && status.Home != nil {
		return *status.Home, true
	}
	return status.Point, !home && status.Fresh()
}

// apply puts a change in force before it saves it, so that a no-fly zone never waits for the disk.
func (d *Dialog) apply(t *turn, c plan.Confirmed, from intent.Spot) (made bool) {
	current, before := d.understander.Load(), d.wording()
	next, err := current.For(current.Site.With(c.Change))
	if err == nil && c.Kind == intent.ChangePlace {
		known := current.Warnings()
		if slices.ContainsFunc(next.Warnings(), func(warning string) bool { return !slices.Contains(known, warning) }) {
			t.tell(before.Unchanged(site.SoundsAlike))
			return false
		}
	}
	if err == nil {
		err = d.moveTo(next)
	}
	if err != nil {
		d.log.Error("cannot change the site", "error", err)
		t.say(phrase.CannotChangeSite)
		return false
	}
	details, _ := json.Marshal(c.Change) // plain values, all finite
	entry := store.Entry{Time: time.Now(), Type: store.SiteEntry, Key: c.Key(), Proposal: c.Proposal, Text: c.Text, ConfirmedBy: c.By, Details: details}
	// Changes must reach the disk in the order made, however long the last one is taking.
	earlier, saved := d.siteSaved, make(chan struct{})
	d.siteSaved = saved
	d.keep(t, phrase.SlowToSave, func() written {
		defer close(saved)
		if earlier != nil {
			<-earlier
		}
		w := written{before.Changed(c.Change, from), event.Event{Change: &c.Change}}
		if err := d.journal.Append(entry); err != nil {
			d.log.Error("cannot save a change to the site", "error", err)
			w.line = append(w.line, phrase.Split(phrase.NotSaved)...)
		}
		return w
	})
	return true
}
