package dialog

import (
	"strings"
	"time"

	"voiced/aggregator"
	"voiced/commander"
	"voiced/internal/intent"
	"voiced/internal/phrase"
	"voiced/internal/plan"
)

// Kinds of operation.
const (
	commandKind  = "command"
	questionKind = "question"
	recordKind   = "record"
	siteKind     = "site"
	navigateKind = "navigate"
)

// operation is one utterance's worth of work.
type operation struct {
	meaning intent.Meaning
	began   time.Time
	// vehicles are as they were when a record was spoken.
	vehicles map[string]plan.Status
}

// attempt handles anything that was meant as a command, whether or not it amounts to one.
func (d *Dialog) attempt(t *turn, now time.Time) {
	stale := plan.Finding{Code: plan.Expired}
	switch {
	case t.began.Before(d.heldAt):
		stale.Detail = plan.Held
	case t.understander != d.understander.Load():
		stale.Detail = plan.Reloaded
	}
	if stale.Detail != "" {
		d.abandon(t, now)
		d.tell(t, commander.Result{Refusals: []plan.Finding{stale}})
		return
	}
	var waiting []intent.Command
	if t.meaning.Amends {
		d.execute(t, d.aggregator.Flush(now))
		if proposal := d.commander.Waiting(); proposal != nil {
			waiting = proposal.Commands
		}
	}
	t.meaning = d.conversation.Resolve(t.understander.Site, t.meaning, waiting, now)
	if t.meaning.Outcome != intent.OutcomeCommand {
		if dropped := d.dropCommands(t); dropped || t.deliberate || len(t.meaning.Commands) > 0 || t.meaning.Why == intent.WhyUnknownVehicle {
			t.line = append(t.line, phrase.Ask(t.meaning.Why, t.meaning.Missing)...)
		}
		return
	}
	op := aggregator.Operation[operation]{Kind: commandKind, Priority: aggregator.Deferred, Value: operation{meaning: t.meaning, began: t.began}}
	d.execute(t, d.aggregator.Add(op, now))
	if t.meaning.Amends {
		d.execute(t, d.aggregator.Flush(now))
	}
}

// abandon ends everything that an unusable utterance may have been meant to change.
func (d *Dialog) abandon(t *turn, now time.Time) {
	d.conversation.DropQuestion(now)
	d.dropCommands(t)
}

// dropCommands cancels the waiting proposal and the queued commands, and says so if there were any.
func (d *Dialog) dropCommands(t *turn) bool {
	discarded := d.aggregator.Discard(commandKind)
	dropped := d.commander.Cancel("replaced") || len(discarded) > 0
	if t.readBack = nil; dropped {
		t.say(phrase.Replaced)
	}
	return dropped
}

// enqueueOthers passes on whatever of an utterance is not a command.
func (d *Dialog) enqueueOthers(t *turn, now time.Time) {
	op := operation{meaning: t.meaning, began: t.began}
	add := func(present bool, kind string, priority aggregator.Priority) {
		if present {
			d.execute(t, d.aggregator.Add(aggregator.Operation[operation]{Kind: kind, Priority: priority, Value: op}, now))
		}
	}
	m := t.meaning
	if m.Query != nil && m.Outcome == intent.OutcomeQuery {
		op.meaning.Query = new(d.conversation.Ask(d.understander.Load().Site, *m.Query, now))
	}
	if m.Records != nil {
		op.vehicles = d.commander.Situation().Vehicles
	}
	add(m.Records != nil, recordKind, aggregator.Deferred)
	add(m.Query != nil, questionKind, aggregator.Normal)
	add(m.Site != nil, siteKind, aggregator.Normal)
	add(m.View != "", navigateKind, aggregator.Immediate)
}

func (d *Dialog) execute(t *turn, batches [][]aggregator.Operation[operation]) {
	for _, batch := range batches {
		switch batch[0].Kind {
		case commandKind:
			d.tell(t, d.commander.Propose(request(batch)))
		case recordKind:
			d.record(t, batch)
		case siteKind:
			d.changeSite(t, batch[0].Value.meaning, time.Now())
		case navigateKind:
			d.navigate(t, batch[0].Value.meaning.View)
		case questionKind:
			// At the open microphone, what is only like a question was probably put to someone else.
			if m := batch[0].Value.meaning; t.deliberate || m.By == intent.ByGrammar {
				t.offer(d.answer(t, *m.Query))
			}
		}
	}
	d.aggregator.Finish()
}

func (d *Dialog) navigate(t *turn, view string) {
	if d.screens == nil || d.screens() == 0 {
		t.chat(phrase.NoConsole)
		return
	}
	t.event.View = view
	t.chat(phrase.Switched)
}

func (d *Dialog) answer(t *turn, q intent.Query) (line phrase.Line) {
	defer d.survive(&line, phrase.CannotAnswer)
	if q.Kind == intent.AskHandbook {
		return t.advice
	}
	return d.answerer.Answer(q, time.Now())
}

// request makes one proposal of a batch.
func request(batch []aggregator.Operation[operation]) commander.Request {
	r := commander.Request{Began: batch[0].Value.began}
	var texts []string
	for _, op := range batch {
		m := op.Value.meaning
		r.Commands, r.Amends, texts = append(r.Commands, m.Commands...), r.Amends || m.Amends, append(texts, m.Text)
	}
	r.Text = strings.Join(texts, "；")
	return r
}

// flushDue serves the open microphone, where no key ends the turn.
func (d *Dialog) flushDue() {
	d.mu.Lock()
	defer d.mu.Unlock()
	due, stuck := d.aggregator.Tick(time.Now())
	if stuck {
		d.log.Error("the aggregator was stuck, and has been reset")
	}
	if len(due) > 0 {
		t := &turn{spoken: true}
		d.execute(t, due)
		d.reply(t)
	}
}

// flushRecords keeps those still queued when the daemon stops.
func (d *Dialog) flushRecords() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.aggregator.Discard(commandKind)
	if due := d.aggregator.Flush(time.Now()); len(due) > 0 {
		t := &turn{spoken: true}
		d.execute(t, due)
		d.reply(t)
	}
}

func (d *Dialog) deadlineChanged() {
	select {
	case d.rearm <- struct{}{}:
	default:
	}
}
