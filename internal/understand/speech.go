package understand

import (
	"cmp"
	"context"
	"fmt"

	"voiced/internal/asr"
	"voiced/internal/grammar"
	"voiced/internal/intent"
	"voiced/internal/pinyin"
)

// Speech understands audio in which speech has been found. No samples mean that there was none.
// The glimpse, which may be nil, is of the same audio less some quiet at its end, and spares reading it again.
func (u *Understander) Speech(ctx context.Context, samples []float32, glimpse *Glimpse) (intent.Meaning, error) {
	return u.hear(ctx, samples, glimpse, startStopwatch())
}

// Recording understands a recording as one press of the talk key.
func (u *Understander) Recording(ctx context.Context, recording []float32) (intent.Meaning, error) {
	watch := startStopwatch()
	samples, err := u.engines.press(recording)
	if err != nil {
		return intent.Meaning{}, err
	}
	watch.finished("vad")
	return u.hear(ctx, samples, nil, watch)
}

// Glimpse is the first recogniser's work on speech that may not be over. It can be used once.
type Glimpse struct {
	by      *Understander
	samples []float32
	opinion opinion
	hearing asr.Hearing
}

// Glance looks for a hold in speech that may not be over, ahead of any other recognition. Nothing else in its meaning counts.
func (u *Understander) Glance(ctx context.Context, samples []float32) (intent.Meaning, *Glimpse, error) {
	if !u.engines.Hears() {
		return intent.Meaning{}, nil, u.engines.deaf
	}
	defer u.engines.turns.interrupt()()
	watch := startStopwatch()
	o, hearing, err := u.listen(ctx, u.engines.loaded()[0], samples)
	text := o.free.Text
	if err == nil && !o.meaning.Acts() {
		text, err = u.plainReading(ctx, o, hearing, samples)
	}
	if err != nil {
		return intent.Meaning{}, nil, err
	}
	watch.finished("asr")
	m := u.grammar.ParseHeard(text)
	m.Text, m.Millis = cmp.Or(text, o.free.Text), watch.millis
	return m, &Glimpse{u, samples, o, hearing}, nil
}

func (u *Understander) hear(ctx context.Context, samples []float32, glimpse *Glimpse, watch *stopwatch) (intent.Meaning, error) {
	if samples == nil {
		return u.read(ctx, "", u.grammar.ParseHeard, watch)
	}
	if !u.engines.Hears() {
		return intent.Meaning{}, u.engines.deaf
	}
	var heard transcript
	err := u.engines.turns.take(ctx, func(ctx context.Context) (err error) {
		// An interruption spoils a glimpse. A confirmation is always read whole, in case the faintest 吗 followed.
		if g := glimpse; g != nil && g.by == u {
			glimpse = nil
			if heard, err = u.consult(ctx, g.samples, g); err != nil || u.grammar.ParseHeard(heard.text).Outcome != intent.OutcomeConfirm {
				return err
			}
		}
		heard, err = u.consult(ctx, samples, nil)
		return err
	})
	if err != nil {
		return intent.Meaning{}, fmt.Errorf("recognise speech: %w", err)
	}
	watch.finished("asr")
	m, err := u.read(ctx, heard.text, u.grammar.ParseHeard, watch)
	if heard.doubtful {
		m = doubted(m)
	}
	if heard.free != heard.text {
		m.Heard = heard.free
	}
	return m, err
}

// transcript is the text that is taken to have been said.
type transcript struct {
	text, free string
	// doubtful is set when the text must not be acted on.
	doubtful bool
}

// state fits the grammar's automaton to the recogniser's interface.
type state struct{ *grammar.State }

func (s state) Next(char rune) asr.State { return state{s.State.Next(char)} }

// listen gives a recogniser's free reading. The hearing is nil if nothing more can be asked of it.
func (u *Understander) listen(ctx context.Context, recogniser asr.Recogniser, samples []float32) (o opinion, hearing asr.Hearing, err error) {
	if listener, steerable := recogniser.(asr.Listener); !steerable {
		o.free, err = recogniser.Recognise(ctx, samples, u.hint)
	} else if hearing, err = listener.Hear(ctx, samples, u.hint); err == nil {
		o.free, err = hearing.Free(ctx)
	}
	o.meaning = u.grammar.ParseHeard(o.free.Text)
	return o, hearing, err
}

// consult asks the first recogniser, and the second only if that leaves doubt.
func (u *Understander) consult(ctx context.Context, samples []float32, glimpse *Glimpse) (transcript, error) {
	var opinions panel
	recognisers := u.engines.loaded()
	for i, recogniser := range recognisers {
		var (
			o       opinion
			hearing asr.Hearing
			steered []asr.Reading
			err     error
		)
		if i == 0 && glimpse != nil {
			o, hearing = glimpse.opinion, glimpse.hearing
		} else if o, hearing, err = u.listen(ctx, recogniser, samples); err != nil {
			return transcript{}, err
		}
		if i == 0 || u.mayStandAlone(o, opinions[0]) {
			if text, err := u.plainReading(ctx, o, hearing, samples); err != nil || text != "" {
				return transcript{text: text, free: o.free.Text}, err
			}
		}
		if i == 0 {
			if text, err := u.likeliestWordConfirms(ctx, o, hearing); err != nil || text != "" {
				return transcript{text: text, free: text}, err
			}
		}
		if hearing != nil && o.meaning.Outcome != intent.OutcomeConfirm {
			if steered, err = hearing.Steer(ctx, state{u.grammar.Start()}, o.bounds(samples)); err != nil {
				return transcript{}, err
			}
		}
		u.consider(&o, steered)
		opinions = append(opinions, o)
		best, confidence := u.weigh(opinions, samples)
		final := i == len(recognisers)-1 || !o.mayBeMisheard()
		if confidence >= neededConfidence(best.meaning, final) {
			return transcript{text: best.Text, free: o.free.Text}, nil
		}
		if final {
			break
		}
	}
	return u.unsettled(opinions), nil
}

// unsettled gives the better model's words, which say best what was wrong. But a negation that the first heard is not lost,
// and nor is an attempt at a command, which must cancel the waiting proposal.
func (u *Understander) unsettled(opinions panel) transcript {
	first, o := opinions[0], opinions[len(opinions)-1]
	if u.loses(first.free.Text, o.free.Text) || first.meaning.Route == intent.RouteCommand && o.meaning.Route != intent.RouteCommand {
		o = first
	}
	return transcript{text: o.free.Text, free: o.free.Text, doubtful: isSettled(o.meaning)}
}

func neededConfidence(m intent.Meaning, final bool) float64 {
	switch _, holds := m.Holds(); {
	case holds:
		return holdConfidence // a hold does not wait for a second opinion
	case final:
		return leastConfidence
	}
	return highConfidence
}

// mayBeMisheard is false for clear speech that is like nothing in the grammar.
func (o opinion) mayBeMisheard() bool {
	return !isClear(o.free) || o.meaning.Route == intent.RouteCommand && o.meaning.Why != intent.WhyNegated || len(o.candidates) > 0 && isSettled(o.candidates[0].meaning)
}

// mayStandAlone reports whether a second opinion can be taken as a first would be. A command is always weighed against the first.
func (u *Understander) mayStandAlone(second, first opinion) bool {
	_, holds := second.meaning.Holds()
	switch {
	case u.loses(first.free.Text, second.free.Text):
		return false
	case second.meaning.Outcome == intent.OutcomeConfirm:
		bent, unread := pinyin.Align(second.free.Text, first.free.Text)
		return bent <= 2 && unread == 0
	}
	return holds || !second.meaning.Acts()
}

// doubted keeps of a meaning only that something was attempted.
func doubted(m intent.Meaning) intent.Meaning {
	doubt := intent.Meaning{Text: m.Text, Route: intent.RouteNone, By: intent.ByNone, Outcome: intent.OutcomeNone, Why: intent.WhyUnsure, Millis: m.Millis}
	if m.Outcome != intent.OutcomeConfirm { // a doubtful 确认 leaves the proposal waiting
		doubt.Route, doubt.By, doubt.Outcome = m.Route, m.By, intent.OutcomeAsk
	}
	return doubt
}
