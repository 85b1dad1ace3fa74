package dialog

import (
	"slices"
	"time"

	"voiced/internal/intent"
	"voiced/internal/phrase"
)

// holdIfAsked runs before the turn waits for anything.
func (d *Dialog) holdIfAsked(t *turn) {
	if vehicles, holds := t.meaning.Holds(); holds && !t.isEcho() {
		t.held = new(d.commander.Hold(vehicles, t.meaning.Text))
		d.hurry(nil)
	}
}

func (d *Dialog) afterHold(t *turn, now time.Time) {
	named, _ := t.meaning.Holds()
	d.heldAt = now
	d.conversation.DropQuestion(now)
	d.conversation.Mention(named, "", now)
	discarded := d.aggregator.Discard(commandKind)
	t.event.Sent = t.held.Sent
	t.warnings, t.refusals = t.held.Warnings, t.held.Refusals
	t.line = d.wording().Holding(t.held.Sent, t.warnings, t.refusals)
	if t.held.Replaced || len(discarded) > 0 {
		t.say(phrase.Replaced)
	}
	if slices.ContainsFunc(t.meaning.Commands, func(c intent.Command) bool { return c.Action != intent.Hold }) {
		t.say(phrase.RestIgnored)
	}
}
