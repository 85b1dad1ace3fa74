package dialog

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"voiced/internal/intent"
	"voiced/internal/listen"
	"voiced/internal/phrase"
	"voiced/internal/understand"
)

// maxPending bounds the utterances being recognised at once. Each has its own goroutine, so that a hold waits for no other.
const maxPending = 8

// Ear is the listen.Sink that gives the microphone's utterances to a dialog, in order but for holds.
type Ear struct {
	dialog  *Dialog
	ctx     context.Context
	running sync.WaitGroup
	pending atomic.Int32
	// dropped is set when an utterance was lost, so that the next is not taken as if nothing came between.
	dropped bool
	lost    atomic.Uint64

	current *hearing
	// previous is closed when every earlier utterance has had its turn.
	previous chan struct{}
}

// hearing is one utterance, from its beginning.
type hearing struct {
	ctx      context.Context
	endEarly context.CancelFunc
	resume   func()
	// latest is the look at the last pause. Each look waits for the one before, and so has the fields below to itself.
	latest    *look
	held      bool
	heldNamed []string
}

// look is the search for a hold in the speech up to a pause.
type look struct {
	samples int
	// at is when the pause was found.
	at time.Time
	// overtaken is set when there is a later pause, whose look will cover this one's speech too.
	overtaken atomic.Bool
	done      chan struct{}
	glimpse   *understand.Glimpse
	// echo is what was heard, if that was only the box itself.
	echo string
}

// NewEar returns an ear that works until ctx ends.
func (d *Dialog) NewEar(ctx context.Context) *Ear {
	e := &Ear{dialog: d, ctx: ctx, previous: make(chan struct{})}
	close(e.previous)
	return e
}

// Dropped counts the utterances that were lost.
func (e *Ear) Dropped() uint64 { return e.lost.Load() }

// Wait returns when no utterance is being worked on.
func (e *Ear) Wait() { e.running.Wait() }

// inOrder runs prepare at once, and what it returns after the work of every earlier call.
func (e *Ear) inOrder(prepare func() (finish func())) {
	previous, done := e.previous, make(chan struct{})
	e.previous = done
	e.running.Go(func() {
		defer close(done)
		finish := prepare()
		<-previous
		finish()
	})
}

// Begin implements listen.Sink. The box keeps quiet from the key's going down until the reply is ready.
func (e *Ear) Begin(keyed bool) {
	d := e.dialog
	if e.current == nil {
		e.current = &hearing{resume: func() {}, latest: &look{done: make(chan struct{})}}
		close(e.current.latest.done)
		e.current.ctx, e.current.endEarly = context.WithCancel(e.ctx)
	}
	if keyed {
		if d.hurry(nil); d.speaker != nil {
			e.current.resume = d.speaker.Pause()
		}
	}
	if e.pending.Load() < maxPending {
		e.inOrder(func() func() { return d.speechStarted })
	}
}

func (d *Dialog) speechStarted() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.aggregator.SpeechStarted()
	d.deadlineChanged()
}

// Paused implements listen.Sink. A hold does not wait for the key to come up.
func (e *Ear) Paused(u listen.Utterance) {
	h, l := e.current, &look{samples: len(u.Samples), at: u.SpeechTo.Add(listen.Pause), done: make(chan struct{})}
	earlier := h.latest
	h.latest = l
	earlier.overtaken.Store(true)
	e.running.Go(func() {
		t := &turn{}
		if <-earlier.done; !l.overtaken.Load() {
			t = e.recognise(h.ctx, u, func(understander *understand.Understander) (m intent.Meaning, err error) {
				m, l.glimpse, err = understander.Glance(h.ctx, u.Samples)
				return m, err
			})
			if e.holdOnce(h, t); t.isEcho() {
				l.echo = t.meaning.Text
			}
		}
		if close(l.done); t.held != nil {
			e.dialog.take(t)
		}
	})
}

// End implements listen.Sink.
func (e *Ear) End(u listen.Utterance) {
	h := e.current
	e.current = nil
	lookedAtAll := u.QuietFrom > 0 && u.QuietFrom == h.latest.samples
	if !lookedAtAll {
		h.endEarly()
	}
	if e.pending.Load() >= maxPending {
		h.endEarly()
		e.dialog.log.Warn("recognition has fallen behind; an utterance was lost")
		e.dropped = true
		e.lost.Add(1)
		h.resume()
		return
	}
	if e.dropped && u.Fault == listen.NoFault {
		e.dropped, u.Fault = false, listen.Gap
	}
	e.pending.Add(1)
	e.inOrder(func() func() {
		defer h.endEarly()
		t := e.recognise(e.ctx, u, func(understander *understand.Understander) (intent.Meaning, error) {
			if !lookedAtAll && u.Keyed {
				return understander.Speech(e.ctx, u.Samples, nil)
			}
			switch <-h.latest.done; {
			case h.latest.echo != "" && !u.Keyed && u.SpeechTo.Before(h.latest.at):
				// Puzzling over the box's own words would keep the operator waiting for seconds.
				return intent.Meaning{Text: h.latest.echo, Route: intent.RouteNone, By: intent.ByNone, Outcome: intent.OutcomeNone}, nil
			case !lookedAtAll:
				return understander.Speech(e.ctx, u.Samples, nil)
			}
			return understander.Speech(e.ctx, u.Samples, h.latest.glimpse)
		})
		<-h.latest.done
		e.holdOnce(h, t)
		_, holds := t.meaning.Holds()
		// A tap, a hold already made, and a stuck key's chatter need no reply.
		silent := t.held == nil && (holds && h.held || u.Tap || u.Fault == listen.Overheard || u.Fault != listen.NoFault && !u.Keyed)
		if !silent {
			e.dialog.prepare(e.ctx, t)
		}
		return func() {
			defer e.pending.Add(-1)
			defer h.resume()
			if silent {
				t = &turn{spoken: true, speechEnded: u.SpeechTo}
			}
			if e.ctx.Err() == nil {
				e.dialog.take(t)
			}
		}
	})
}

// HoldGesture implements listen.Sink.
func (e *Ear) HoldGesture() {
	t := e.dialog.holdAll("")
	t.printed = false
	e.running.Go(func() { e.dialog.take(t) })
}

// BoxSounded implements listen.Sink.
func (e *Ear) BoxSounded(at time.Time) bool {
	return e.dialog.speaker != nil && e.dialog.speaker.Audible(at, at) != ""
}

// holdOnce sends a hold unless an earlier part of the same utterance has already stopped those vehicles.
func (e *Ear) holdOnce(h *hearing, t *turn) {
	named, holds := t.meaning.Holds()
	covered := h.held && (len(h.heldNamed) == 0 || slices.Equal(named, h.heldNamed))
	if holds && !covered {
		if e.dialog.holdIfAsked(t); t.held != nil {
			h.held, h.heldNamed = true, named
		}
	}
}

func (e *Ear) recognise(ctx context.Context, u listen.Utterance, hear func(*understand.Understander) (intent.Meaning, error)) *turn {
	d := e.dialog
	t := &turn{began: u.Began, received: time.Now(), spoken: true, deliberate: u.Keyed, speechEnded: u.SpeechTo, understander: d.understander.Load()}
	if t.event.Audio = u.Samples; d.speaker != nil && u.Samples != nil {
		t.overBox = d.speaker.Audible(u.SpeechFrom, u.SpeechTo)
	}
	var err error
	switch t.meaning, err = hear(t.understander); {
	case err != nil && ctx.Err() == nil:
		d.log.Error("cannot understand speech", "turn", t.name(), "error", err)
		t.fault = phrase.Split(phrase.CannotRecognise)
	case u.Fault == listen.TooLong:
		t.fault = phrase.Ask(intent.WhyTooLong, "")
	case u.Fault != listen.NoFault:
		t.fault = phrase.Split(phrase.AudioBroken)
	}
	return t
}
