package dialog

import (
	"time"

	"voiced/aggregator"
	"voiced/internal/event"
	"voiced/internal/ledger"
	"voiced/internal/phrase"
)

// diskPatience is how long a write may hold up the conversation.
const diskPatience = 1500 * time.Millisecond

// written is what to say of a write, and what to tell the handlers.
type written struct {
	line phrase.Line
	event.Event
}

// keep adds the outcome of a write to the reply. If the disk is slow, it says so, and the outcome follows as news.
func (d *Dialog) keep(t *turn, slow string, write func() written) {
	done := make(chan written, 1)
	go func() {
		var w written
		defer func() { done <- w }()
		defer d.survive(&w.line, phrase.CannotRecord)
		w = write()
	}()
	select {
	case w := <-done:
		t.tell(w.line)
		if t.event.Records = append(t.event.Records, w.Records...); w.Change != nil {
			t.event.Change = w.Change
		}
	case <-time.After(diskPatience):
		t.say(slow)
		go func() { d.news.add(newsItem{written: new(<-done)}) }()
	}
}

func (d *Dialog) record(t *turn, batch []aggregator.Operation[operation]) {
	book := d.answerer.Ledger
	if book == nil {
		t.say(phrase.CannotRecord)
		return
	}
	wording, dictated := d.wording(), make([]ledger.Dictation, len(batch))
	for i, op := range batch {
		dictated[i] = ledger.Dictation{Meaning: op.Value.meaning, Vehicles: op.Value.vehicles}
	}
	d.keep(t, phrase.SlowToRecord, func() written {
		receipt, err := book.Add(dictated, time.Now())
		if err != nil {
			d.log.Error("cannot keep a record", "error", err)
			return written{line: phrase.Split(phrase.CannotRecord)}
		}
		return written{wording.Receipt(receipt), event.Event{Records: receipt.Added}}
	})
}
