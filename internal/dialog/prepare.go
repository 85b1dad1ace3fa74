package dialog

import (
	"context"
	"slices"

	"voiced/internal/answer/handbook"
	"voiced/internal/intent"
	"voiced/internal/phrase"
	"voiced/internal/plan"
)

// prepare does a turn's slow work, which may go over the network, before the turn takes the conversation's lock.
// Whatever is said next cuts it short.
func (d *Dialog) prepare(ctx context.Context, t *turn) {
	if t.held != nil || t.fault != nil || t.isEcho() {
		return
	}
	// What bystanders say to each other does not leave the box.
	if !t.deliberate && t.meaning.Route != intent.RouteCommand && t.meaning.Query == nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	d.hurry(&cancel)
	if t.meaning = t.understander.Fallback(ctx, t.meaning); t.meaning.By == intent.ByLLM {
		d.holdIfAsked(t)
	}
	if q := t.meaning.Query; q != nil && q.Kind == intent.AskHandbook {
		t.advice = d.advise(ctx, t.meaning)
	}
}

// hurry ends the slow work of any earlier turn. next, which may be nil, ends that of this one.
func (d *Dialog) hurry(next *context.CancelFunc) {
	if earlier := d.slowWork.Swap(next); earlier != nil {
		(*earlier)()
	}
}

// SetHandbook replaces the handbook. There may be none.
func (d *Dialog) SetHandbook(h *handbook.Handbook) { d.handbook.Store(h) }

func (d *Dialog) advise(ctx context.Context, m intent.Meaning) (line phrase.Line) {
	defer d.survive(&line, phrase.CannotAnswer)
	book := d.handbook.Load()
	if book == nil {
		return phrase.Split(phrase.NoHandbook)
	}
	var vehicles []plan.Status
	for id, status := range d.commander.Situation().Vehicles {
		if len(m.Query.Vehicles) == 0 || slices.Contains(m.Query.Vehicles, id) {
			vehicles = append(vehicles, status)
		}
	}
	advice, found := book.Find(context.WithoutCancel(ctx), m.Text, vehicles)
	if !found {
		return phrase.Split(phrase.NotInHandbook)
	}
	if !advice.Fixed {
		if worded, err := d.llm.Reword(ctx, m.Text, advice.Text); err == nil {
			advice.Text, advice.Partial = worded, advice.Partial || len(worded) < len(advice.Text)*9/10
		}
	}
	return phrase.Advice(advice.Source, advice.Heading, advice.Text, advice.Partial)
}

// survive, deferred, keeps a fault in answering or recording from taking the commander down with it.
func (d *Dialog) survive(line *phrase.Line, apology string) {
	if cause := recover(); cause != nil {
		d.log.Error("a turn failed", "cause", cause)
		*line = phrase.Split(apology)
	}
}
