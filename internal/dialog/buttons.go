package dialog

import (
	"time"

	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/phrase"
)

// pressed begins a turn whose reply is shown where it was asked for.
func (d *Dialog) pressed(m intent.Meaning) *turn {
	now := time.Now()
	m.By = intent.ByNone
	return &turn{began: now, received: now, meaning: m, deliberate: true, printed: true, understander: d.understander.Load()}
}

func (d *Dialog) holdAll(text string) *turn {
	t := d.pressed(intent.Meaning{
		Text: text, Route: intent.RouteCommand, Outcome: intent.OutcomeCommand, Commands: []intent.Command{{Action: intent.Hold, Vehicles: []string{}}},
	})
	d.holdIfAsked(t)
	return t
}

// HoldAll stops every vehicle that may be moving before it returns. The reply follows on the bus.
func (d *Dialog) HoldAll() {
	t := d.holdAll(phrase.HoldButton)
	go d.take(t)
}

// Decide confirms or cancels one proposal, which the caller has shown in full. If another now waits, it does nothing to that.
func (d *Dialog) Decide(proposal string, confirms bool) Reply {
	m := intent.Meaning{Text: phrase.CancelButton, Route: intent.RouteCommand, Outcome: intent.OutcomeCancel}
	if confirms {
		m.Text, m.Outcome = phrase.ConfirmButton, intent.OutcomeConfirm
	}
	t := d.pressed(m)
	t.decides = &proposal
	return d.take(t)
}

// decidesAnother reports whether the turn's button belongs to a proposal that has since been replaced.
func (d *Dialog) decidesAnother(t *turn) bool {
	waiting := d.commander.Waiting()
	return t.decides != nil && waiting != nil && waiting.ID != *t.decides
}

// AddPlace marks a place as 记为 does.
func (d *Dialog) AddPlace(name string, at geo.Point) Reply {
	return d.take(d.pressed(intent.Meaning{
		Text: phrase.PlaceButton + name, Route: intent.RouteSite, Outcome: intent.OutcomeSite,
		Site: &intent.SiteChange{Kind: intent.ChangePlace, Name: name, Spot: intent.Spot{Lat: &at.Lat, Lon: &at.Lon}},
	}))
}
