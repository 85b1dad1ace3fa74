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
	op := aggregator.Operation[operation]{Kind: commandKind, Priority: aggregator.Deferred, Value: operation{t.meaning, t.began}}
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
	add := func(present bool, kind string, priority aggregator.Priority) {
		if present {
			d.execute(t, d.aggregator.Add(aggregator.Operation[operation]{Kind: kind, Priority: priority, Value: operation{t.meaning, t.began}}, now))
		}
	}
	m := t.meaning
	if m.Query != nil && m.Outcome == intent.OutcomeQuery {
		d.conversation.Ask(*m.Query, now)
	}
	add(m.Records != nil, recordKind, aggregator.Deferred)
	add(m.Query != nil, questionKind, aggregator.Normal)
	add(m.Outcome == intent.OutcomeSite, siteKind, aggregator.Normal)
	add(m.View != "", navigateKind, aggregator.Immediate)
}

func (d *Dialog) execute(t *turn, batches [][]aggregator.Operation[operation]) {
	for _, batch := range batches {
		switch batch[0].Kind {
		case commandKind:
			d.tell(t, d.commander.Propose(request(batch)))
		case recordKind:
			t.say(phrase.CannotRecord)
		case siteKind:
			t.say(phrase.CannotChangeSite)
		case navigateKind:
			t.chat(phrase.NoConsole)
		case questionKind:
			if t.deliberate {
				t.chat(phrase.CannotAnswer)
			}
		}
	}
	d.aggregator.Finish()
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

func (d *Dialog) deadlineChanged() {
	select {
	case d.rearm <- struct{}{}:
	default:
	}
}
