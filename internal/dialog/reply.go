package dialog

import (
	"slices"
	"time"

	"voiced/internal/phrase"
	"voiced/internal/speak"
)

// reply gives a turn's reply to the speaker, the bus and the caller.
func (d *Dialog) reply(t *turn) Reply {
	reply := Reply{Meaning: t.meaning, Turn: t.name(), Refusals: t.refusals, Warnings: t.warnings}
	e := t.event
	e.Optional, e.Parts, e.Spoken, e.Refusals = t.optional && t.readBack == nil, t.line, t.spoken, t.refusals
	if t.meaning.Outcome != "" {
		e.Heard, e.Took = &t.meaning, time.Since(t.received)
	}
	speech := speak.Speech{Line: t.line, Priority: speak.Reply}
	if t.held != nil {
		speech.Priority = speak.Alarm
	}
	speeches := []speak.Speech{speech}
	if t.readBack != nil {
		speeches = append(speeches, d.readBack(t))
		e.Parts, e.ReadBack = nil, t.readBack
		reply.Warnings, e.Proposal = append(reply.Warnings, t.readBack.Warnings...), t.readBack.ID
	} else if len(t.line) > 0 {
		d.lastSaid = t.line
	}
	for _, speech := range speeches {
		reply.Reply += slices.Concat(speech.Line, speech.Tail).String()
		if d.speaker != nil && !e.Optional && len(speech.Line) > 0 {
			d.speaker.Say(speech)
		}
	}
	if waiting := d.commander.Waiting(); waiting != nil {
		reply.Proposal = waiting.ID
	}
	e.Text = reply.Reply
	d.bus.Publish(e)
	return reply
}

// readBack words the turn's proposal, and ties the commander to its delivery.
func (d *Dialog) readBack(t *turn) speak.Speech {
	id := t.readBack.ID
	speech := speak.Speech{
		Line: d.wording().ReadBack(*t.readBack), Tail: phrase.AskToConfirm(), Priority: speak.Reply,
		Wanted: func() bool { return d.commander.ReadBackBegins(id) },
		Heard:  func() { d.commander.Delivered(id) },
		Ended:  func() { d.commander.ReadBackEnds(id) },
	}
	if t.printed || d.speaker == nil {
		speech.Heard()
		speech.Ended()
		speech.Heard, speech.Ended = nil, nil
	}
	d.rememberReadBack(slices.Concat(speech.Line, speech.Tail).String())
	return speech
}
