// Package dialog sequences a turn: it takes an utterance to the part of voiced that decides about it,
// and that part's answer to the operator.
package dialog

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"voiced/aggregator"
	"voiced/commander"
	"voiced/internal/answer"
	"voiced/internal/answer/handbook"
	"voiced/internal/conversation"
	"voiced/internal/event"
	"voiced/internal/intent"
	"voiced/internal/llm"
	"voiced/internal/phrase"
	"voiced/internal/plan"
	"voiced/internal/speak"
	"voiced/internal/understand"
	"voiced/store"
)

// Speaker is the part of speak.Speaker that is used here.
type Speaker interface {
	Say(speak.Speech)
	Pause() (resume func())
	Audible(from, to time.Time) string
}

// Journal is the part of store.Journal that is used here.
type Journal interface {
	Append(store.Entry) error
}

// Options are all required but Speaker, which is nil when replies are only printed, and LLM.
type Options struct {
	Understander *understand.Understander
	Commander    *commander.Commander
	Answerer     answer.Answerer
	Journal      Journal
	LLM          *llm.Client
	// SiteChanged is told of each new site. It must not call the dialog.
	SiteChanged func(*understand.Understander)
	News        *News
	Speaker     Speaker
	Bus         *event.Bus
	// Screens, which may be nil, counts the consoles that are open.
	Screens func() int
	// Capacity is the aggregator's.
	Capacity int
	Log      *slog.Logger
}

// Dialog is the one conversation that the microphone and typed text share. It may be used concurrently.
type Dialog struct {
	commander   *commander.Commander
	answerer    answer.Answerer
	journal     Journal
	llm         *llm.Client
	siteChanged func(*understand.Understander)
	screens     func() int
	handbook    atomic.Pointer[handbook.Handbook]
	// slowWork ends the wait for the LLM, if there is one.
	slowWork     atomic.Pointer[context.CancelFunc]
	news         *News
	speaker      Speaker
	bus          *event.Bus
	log          *slog.Logger
	understander atomic.Pointer[understand.Understander]
	// rearm tells Run that the aggregator's deadline may have changed.
	rearm chan struct{}

	// mu is held for the length of a turn. A hold is sent before it is taken.
	mu           lock
	conversation conversation.Conversation
	aggregator   *aggregator.Aggregator[operation]
	heldAt       time.Time
	// latestBegan is when the newest turn so far began.
	latestBegan time.Time
	siteSaved   chan struct{}
	lastSaid    phrase.Line
	readBacks   []string
}

// Reply is what came of an utterance.
type Reply struct {
	intent.Meaning
	Reply string `json:"reply"`
	// Turn is the id that the log and any recording have.
	Turn string `json:"turn"`
	// Proposal is the id of the one that waits.
	Proposal string         `json:"proposal,omitempty"`
	Refusals []plan.Finding `json:"refusals,omitempty"`
	Warnings []plan.Finding `json:"warnings,omitempty"`
}

// New returns a dialog. Run makes it give news and flush batches.
func New(options Options) (*Dialog, error) {
	d := &Dialog{
		commander: options.Commander, news: options.News, speaker: options.Speaker, bus: options.Bus, log: options.Log,
		answerer: options.Answerer, journal: options.Journal, llm: options.LLM, siteChanged: options.SiteChanged,
		screens: options.Screens, mu: newLock(), rearm: make(chan struct{}, 1), aggregator: aggregator.New[operation](),
	}
	d.understander.Store(options.Understander)
	_, err := d.aggregator.SetCapacity(options.Capacity, time.Now())
	return d, err
}

func (d *Dialog) wording() phrase.Wording { return phrase.Wording{Site: d.understander.Load().Site} }

// Type takes text as one whole turn. The caller must show the reply to the operator.
func (d *Dialog) Type(ctx context.Context, text string) (Reply, error) {
	t := d.pressed(intent.Meaning{})
	var err error
	if t.meaning, err = t.understander.Text(ctx, text); err != nil {
		d.log.Warn("cannot route a sentence", "turn", t.name(), "error", err)
	}
	d.holdIfAsked(t)
	d.prepare(ctx, t)
	return d.take(t), ctx.Err()
}

// Play takes a recording as one press of the talk key. The caller must show the reply to the operator.
func (d *Dialog) Play(ctx context.Context, recording []float32) (Reply, error) {
	t := d.pressed(intent.Meaning{})
	t.spoken, t.event.Audio = true, recording
	var err error
	if t.meaning, err = t.understander.Recording(ctx, recording); err != nil {
		return Reply{}, err
	}
	d.holdIfAsked(t)
	d.prepare(ctx, t)
	return d.take(t), nil
}

// IsHold reports whether text would stop a vehicle. It has no effect.
func (d *Dialog) IsHold(text string) bool { return d.understander.Load().IsHold(text) }

// Run gives news and flushes batches until ctx ends. It calls beat about once a second, unless a turn is stuck.
func (d *Dialog) Run(ctx context.Context, beat func()) {
	for idle, due := time.Tick(time.Second), d.nextDue(); ; {
		select {
		case <-ctx.Done():
			d.flushRecords()
			return
		case <-idle:
			if d.mu.TryLock() {
				d.mu.Unlock()
				beat()
			}
			continue
		case <-d.rearm:
		case item := <-d.news.items:
			d.announce(item)
		case <-due:
			d.flushDue()
		}
		due = d.nextDue()
		beat()
	}
}

// nextDue is nil if no batch is waiting.
func (d *Dialog) nextDue() <-chan time.Time {
	d.mu.Lock()
	defer d.mu.Unlock()
	if deadline, set := d.aggregator.Deadline(); set {
		return time.After(time.Until(deadline))
	}
	return nil
}
