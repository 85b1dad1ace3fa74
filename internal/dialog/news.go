package dialog

import (
	"log/slog"

	"voiced/internal/alarm"
	"voiced/internal/event"
	"voiced/internal/intent"
	"voiced/internal/phrase"
	"voiced/internal/plan"
	"voiced/internal/speak"
)

const newsQueue = 4096

// newsItem has one of its fields set.
type newsItem struct {
	report  *plan.Report
	alarm   *alarm.Alarm
	written *written
}

// News queues what voiced says unasked, so that it follows the reply to the turn that caused it. No method blocks.
type News struct {
	items chan newsItem
	log   *slog.Logger
}

// NewNews returns an empty queue.
func NewNews(log *slog.Logger) *News { return &News{make(chan newsItem, newsQueue), log} }

// Report queues news from the commander.
func (n *News) Report(r plan.Report) { n.add(newsItem{report: &r}) }

// Alarm queues an alarm, or its end.
func (n *News) Alarm(a alarm.Alarm) { n.add(newsItem{alarm: &a}) }

// Notice queues one of package phrase's fixed replies.
func (n *News) Notice(text string) { n.add(newsItem{written: &written{line: phrase.Split(text)}}) }

func (n *News) add(item newsItem) {
	select {
	case n.items <- item:
	default:
		n.log.Error("too much news; some was not announced")
	}
}

func (d *Dialog) announce(item newsItem) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var urgent bool
	w := written{Event: event.Event{Report: item.report, Alarm: item.alarm}}
	switch {
	case item.report != nil:
		w.line, urgent = d.wording().Report(*item.report), isAlarm(*item.report)
	case item.alarm != nil:
		w.line, urgent = d.wording().Alarm(*item.alarm), item.alarm.Urgent()
	default:
		w = *item.written
	}
	if item.alarm == nil || !item.alarm.Known {
		if d.lastSaid = w.line; d.speaker != nil {
			d.speaker.Say(speak.Speech{Line: w.line, Priority: map[bool]speak.Priority{true: speak.Alarm, false: speak.News}[urgent]})
		}
	}
	w.Text, w.Parts = w.line.String(), w.line
	d.bus.Publish(w.Event)
}

func isAlarm(r plan.Report) bool {
	return r.Kind == plan.NotStopped || r.Kind == plan.Endangered || r.Kind == plan.Failed || r.Kind == plan.Unknown ||
		r.Kind == plan.Rejected && (r.Step.Action.IsRecovery() || r.Step.Action == intent.Hold) ||
		r.Kind == plan.SequenceEnded && len(r.Findings) > 0 // the vehicle is left hovering, perhaps short of charge
}
