package dialog

import (
	"time"

	"voiced/commander"
	"voiced/internal/intent"
	"voiced/internal/phrase"
)

func (d *Dialog) confirm(t *turn, now time.Time) {
	// A command still in the queue was said later than any proposal, and must replace it first.
	d.execute(t, d.aggregator.Flush(now))
	if t.mayBeBoxConfirming() {
		if t.deliberate && d.commander.Waiting() != nil {
			t.say(phrase.StillWaiting)
		} else if t.deliberate {
			t.say(phrase.NothingWaiting)
		}
		return
	}
	k := commander.Confirmation{Began: t.began, Named: t.meaning.Named, NeedsName: !t.deliberate, By: "text"}
	switch {
	case d.decidesAnother(t):
		t.say(phrase.AnotherWaits)
		return
	case t.decides != nil:
		k.By, k.Shown = "console", *t.decides
	case t.spoken:
		k.By = "voice"
	}
	result := d.commander.Confirm(k)
	switch result.Objection {
	case commander.NothingWaiting:
		if t.refusals = append(t.refusals, result.Refusals...); len(result.Refusals) > 0 {
			t.line = append(t.line, d.wording().Lapsed(result.Refusals)...)
		} else if t.deliberate {
			t.say(phrase.NothingWaiting)
		}
	case commander.NotYetHeard:
		t.say(phrase.HearItFirst)
		t.readBack = result.Proposal
	case commander.WrongVehicle:
		t.say(phrase.WrongVehicle)
	case commander.NameNeeded:
		t.line = append(t.line, d.wording().ConfirmByName(*result.Proposal)...)
	default:
		if d.tell(t, result); result.Change != nil {
			d.apply(t, *result.Change, intent.Spot{})
		}
	}
}

func (d *Dialog) cancel(t *turn, now time.Time) {
	if d.decidesAnother(t) {
		t.say(phrase.AnotherWaits)
		return
	}
	discarded, asked := d.aggregator.Discard(commandKind), d.conversation.DropQuestion(now)
	if d.commander.Cancel("cancelled") || asked || len(discarded) > 0 {
		t.say(phrase.Cancelled)
	} else if t.deliberate {
		t.say(phrase.NothingWaiting)
	}
}

func (d *Dialog) repeat(t *turn) {
	if t.readBack = d.commander.Waiting(); t.readBack != nil {
		return
	}
	if t.line = d.lastSaid; len(t.line) == 0 {
		t.say(phrase.NothingToRepeat)
	}
}
