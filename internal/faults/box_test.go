package faults

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"voiced/commander"
	"voiced/internal/answer"
	"voiced/internal/dialog"
	"voiced/internal/event"
	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/ledger"
	"voiced/internal/speak"
	"voiced/internal/testenv"
	"voiced/internal/understand"
)

const confirmTimeout = 30 * time.Second

// box is one run of the real dialog, aggregator, commander and speech queue. Once it is dead, nothing that it does is felt.
type box struct {
	world     *world
	commander *commander.Commander
	dialog    *dialog.Dialog
	ear       *dialog.Ear
	dead      atomic.Bool
	stop      context.CancelFunc
	// part is the phrase whose sound was last fetched.
	part string
}

func (w *world) boot(understander *understand.Understander) {
	ctx, stop := context.WithCancel(w.t.Context())
	b, log := &box{world: w, stop: stop}, slog.New(slog.DiscardHandler)
	disk, news, bus, speaker := journal{&w.disk, b}, dialog.NewNews(log), event.NewBus(log), speak.NewSpeaker(b, b, log)
	b.commander = testenv.Must(commander.New(commander.Options{
		Site: understander.Site, Enabled: true, ConfirmTimeout: confirmTimeout, Journal: disk, Link: b, Report: news.Report, Log: log,
	}))(w.t)
	records := ledger.New(nil, func(ledger.Book) error { return disk.write(func() error { return nil }) })
	b.dialog = testenv.Must(dialog.New(dialog.Options{
		Understander: understander, Commander: b.commander, Answerer: answer.Answerer{Fleet: b.commander, Ledger: records}, Journal: disk,
		SiteChanged: func(*understand.Understander) {}, News: news, Speaker: speaker, Bus: bus, Capacity: 10, Log: log,
	}))(w.t)
	b.ear = b.dialog.NewEar(ctx)
	bus.Subscribe(ctx, "console", 0, b.print)
	go speaker.Run(ctx)
	go b.dialog.Run(ctx, func() {})
	w.box.Store(b)
}

func (b *box) kill() {
	b.dead.Store(true)
	b.stop()
	go b.commander.Close()
}

func (b *box) print(e event.Event) error {
	l := line{text: e.Text, proposal: e.Proposal, answersText: !e.Spoken}
	if e.Heard != nil {
		l.heard = e.Heard.Text
	}
	b.world.note(func(now time.Duration) {
		if l.at = now; !b.dead.Load() && l.text != "" {
			b.world.printed = append(b.world.printed, l)
		}
	})
	return nil
}

func (b *box) Want(...string) {}

func (b *box) Clip(_ context.Context, text string) ([]float32, error) {
	b.part = text
	return []float32{0}, nil
}

// Play speaks twice as fast as the real voice, so that more happens in a run.
func (b *box) Play(ctx context.Context, samples []float32) error {
	if len(samples) > 1 { // a pause
		return ctx.Err()
	}
	text := b.part
	select {
	case <-time.After(time.Duration(utf8.RuneCountInString(text)) * 101 * time.Millisecond):
	case <-ctx.Done():
		text = ""
	}
	b.world.note(func(now time.Duration) { b.world.played = append(b.world.played, line{at: now, text: text}) })
	return ctx.Err()
}

func (b *box) Up(vehicle string) (up bool) {
	d := b.world.drones[vehicle]
	d.locked(func() { up = d.radio != cut })
	return up
}

func (b *box) Abandon(string) {}

// Send checks the one part of a promise that neither operator nor vehicle can see.
func (b *box) Send(o fleet.Order) error {
	if b.dead.Load() {
		return fleet.ErrLinkDown
	}
	if w := b.world; o.Action != intent.Hold && !w.disk.has(o.ID) && (!o.Action.IsRecovery() || !w.diskHasFailed.Load()) {
		w.unjournalled.Store(&o)
	}
	return b.world.drones[o.Vehicle].send(o)
}
