package dialog

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"voiced/commander"
	"voiced/internal/event"
	"voiced/internal/intent"
	"voiced/internal/phrase"
	"voiced/internal/plan"
	"voiced/internal/understand"
)

// turn is one utterance, and the reply as it grows.
type turn struct {
	meaning      intent.Meaning
	understander *understand.Understander
	// began is when the operator began it, and received when all of it had come.
	began, received time.Time
	spoken          bool
	// decides is the proposal that a button stood beside.
	decides *string
	// deliberate is false at the open microphone, where speech may not be meant for voiced and does not end a batch.
	deliberate bool
	// printed is set when the reply goes back to whoever asked, which delivers it.
	printed bool
	// speechEnded is when the sound stopped, for the microphone.
	speechEnded time.Time
	// overBox is what the box was saying meanwhile.
	overBox string
	// fault is what to say instead of acting on audio that cannot be trusted.
	fault phrase.Line
	held  *commander.Result
	// advice is the handbook's answer, which is looked up before the turn is taken.
	advice phrase.Line

	event              event.Event
	line               phrase.Line
	optional           bool
	readBack           *plan.Proposal
	refusals, warnings []plan.Finding
}

// name is the turn's id.
func (t *turn) name() string {
	if t.event.Turn == "" {
		t.event.Turn = strings.ToLower(rand.Text()[:8])
	}
	return t.event.Turn
}

func (t *turn) tell(line phrase.Line) { t.line, t.optional = slices.Concat(t.line, line), false }

func (t *turn) say(text string) { t.tell(phrase.Split(text)) }

// offer adds something that the voice-reply handler may shorten or leave unsaid.
func (t *turn) offer(line phrase.Line) {
	optional := len(t.line) == 0 || t.optional
	t.tell(line)
	t.optional = optional
}

func (t *turn) chat(text string) { t.offer(phrase.Split(text)) }

func (d *Dialog) take(t *turn) Reply {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	switch {
	case t.held != nil:
		d.afterHold(t, now)
	case t.isEcho() || t.spoken && d.repeatsReadBack(t.meaning):
		t.meaning.Route, t.meaning.By, t.meaning.Outcome, t.meaning.Commands = intent.RouteNone, intent.ByNone, intent.OutcomeNone, nil
	case t.meaning.By == intent.ByLLM && t.began.Before(d.latestBegan):
		// It must not take the place of a proposal that the operator has heard since.
		t.say(phrase.Overtaken)
	case t.fault != nil:
		d.abandon(t, now)
		t.line = append(t.line, t.fault...)
	default:
		d.dispatch(t, now)
	}
	if t.deliberate && t.began.After(d.latestBegan) {
		d.latestBegan = t.began
	}
	if !t.speechEnded.IsZero() {
		d.aggregator.SpeechEnded(t.speechEnded)
	}
	if t.deliberate {
		d.execute(t, d.aggregator.Flush(now))
	}
	d.deadlineChanged()
	return d.reply(t)
}

func (d *Dialog) dispatch(t *turn, now time.Time) {
	switch m := t.meaning; {
	case m.Outcome == intent.OutcomeConfirm:
		d.confirm(t, now)
	case m.Outcome == intent.OutcomeCancel:
		d.cancel(t, now)
	case m.Outcome == intent.OutcomeRepeat:
		d.repeat(t)
	case m.Route == intent.RouteCommand || m.Why == intent.WhyTooLong:
		d.attempt(t, now)
		d.enqueueOthers(t, now)
	case m.Route == intent.RouteSite:
		// Like an attempt at a command, it leaves no earlier proposal for the next 确认 to fall on.
		d.abandon(t, now)
		if m.Site == nil {
			t.tell(phrase.Ask(m.Why, ""))
		}
		d.enqueueOthers(t, now)
	case m.Query != nil || m.Records != nil || m.View != "":
		d.enqueueOthers(t, now)
	case t.deliberate && m.Outcome == intent.OutcomeAsk:
		t.line = phrase.Ask(m.Why, "")
	case t.deliberate:
		d.passOver(t)
	}
}

// passOver answers what was neither a command nor a question that voiced knows. A proposal goes on waiting.
func (d *Dialog) passOver(t *turn) {
	waiting := d.commander.Waiting() != nil
	switch m := t.meaning; {
	case m.Why == intent.WhyNoSpeech:
		t.say(phrase.NotHeard)
	case m.Why == intent.WhyQuestion:
		t.say(phrase.CannotAnswer)
	case m.Outcome != intent.OutcomeChat:
		t.say(phrase.NotUnderstood)
	case waiting:
	case m.Why == intent.WhyAcknowledged:
		t.chat(phrase.Understood)
	default:
		t.chat(phrase.Listening)
	}
	if waiting {
		t.say(phrase.StillWaiting)
	}
}

// tell adds the commander's result to the reply.
func (d *Dialog) tell(t *turn, result commander.Result) {
	wording := d.wording()
	if t.optional = false; result.Replaced {
		t.say(phrase.Replaced)
	}
	t.line = slices.Concat(t.line, wording.Refusal(result.Refusals), wording.Sent(result.Sent), wording.Warnings(result.Warnings))
	t.event.Sent, t.event.Refused = append(t.event.Sent, result.Sent...), append(t.event.Refused, result.Refused...)
	t.event.Confirmed = cmp.Or(result.Confirmed, t.event.Confirmed)
	t.refusals, t.warnings, t.readBack = append(t.refusals, result.Refusals...), append(t.warnings, result.Warnings...), result.Proposal
}
