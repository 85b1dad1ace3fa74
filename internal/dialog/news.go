package dialog

import (
	"log/slog"

	"voiced/internal/event"
	"voiced/internal/intent"
	"voiced/internal/phrase"
	"voiced/internal/plan"
	"voiced/internal/speak"
)

const newsQueue = 4096

// newsItem is a report from the commander, or else a notice.
type newsItem struct {
	report *plan.Report
	notice string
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

// Notice queues one of package phrase's fixed replies.
func (n *News) Notice(text string) { n.add(newsItem{notice: text}) }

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
	speech := speak.Speech{Line: phrase.Split(item.notice), Priority: speak.News}
	if r := item.report; r != nil {
		if speech.Line = d.wording().Report(*r); isAlarm(*r) {
			speech.Priority = speak.Alarm
		}
	}
	if d.lastSaid = speech.Line; d.speaker != nil {
		d.speaker.Say(speech)
	}
	d.bus.Publish(event.Event{Text: speech.Line.String(), Report: item.report})
}

func isAlarm(r plan.Report) bool {
	return r.Kind == plan.NotStopped || r.Kind == plan.Endangered || r.Kind == plan.Failed || r.Kind == plan.Unknown ||
		r.Kind == plan.Rejected && (r.Step.Action.IsRecovery() || r.Step.Action == intent.Hold)
}
