package understand

import (
	"context"
	"fmt"

	"voiced/internal/asr"
	"voiced/internal/intent"
)

// Speech understands audio in which speech has been found. No samples mean that there was none.
func (u *Understander) Speech(ctx context.Context, samples []float32) (intent.Meaning, error) {
	return u.hear(ctx, samples, startStopwatch())
}

// Recording understands a recording as one press of the talk key.
func (u *Understander) Recording(ctx context.Context, recording []float32) (intent.Meaning, error) {
	watch := startStopwatch()
	samples, err := u.engines.press(recording)
	if err != nil {
		return intent.Meaning{}, err
	}
	watch.finished("vad")
	return u.hear(ctx, samples, watch)
}

// Glance looks for a hold in speech that may not be over, ahead of any other recognition. Nothing else in its result counts.
func (u *Understander) Glance(ctx context.Context, samples []float32) (intent.Meaning, error) {
	if !u.engines.Hears() {
		return intent.Meaning{}, u.engines.deaf
	}
	defer u.engines.turns.interrupt()()
	watch := startStopwatch()
	heard, err := u.transcribe(ctx, u.engines.recognisers[0], samples, false)
	if err != nil {
		return intent.Meaning{}, err
	}
	watch.finished("asr")
	m := u.grammar.ParseHeard(heard.text)
	m.Text, m.Millis = heard.text, watch.millis
	return m, nil
}

func (u *Understander) hear(ctx context.Context, samples []float32, watch *stopwatch) (intent.Meaning, error) {
	if samples == nil {
		return u.read(ctx, "", u.grammar.ParseHeard, watch)
	}
	if !u.engines.Hears() {
		return intent.Meaning{}, u.engines.deaf
	}
	var heard transcript
	err := u.engines.turns.take(ctx, func(ctx context.Context) (err error) {
		heard, err = u.consult(ctx, samples)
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

// consult asks each recogniser in turn until one is sure.
func (u *Understander) consult(ctx context.Context, samples []float32) (heard transcript, err error) {
	for i, recogniser := range u.engines.recognisers {
		opinion, err := u.transcribe(ctx, recogniser, samples, true)
		if err != nil {
			return heard, err
		}
		// A second opinion may not overrule a negation or a question that the first heard.
		if i > 0 && u.loses(heard.free, opinion.text) {
			break
		}
		if heard = opinion; heard.sure {
			break
		}
	}
	return heard, nil
}

// doubted keeps of a meaning only that something was attempted.
func doubted(m intent.Meaning) intent.Meaning {
	doubt := intent.Meaning{Text: m.Text, Route: intent.RouteNone, By: intent.ByNone, Outcome: intent.OutcomeNone, Why: intent.WhyUnsure, Millis: m.Millis}
	if m.Outcome != intent.OutcomeConfirm { // a doubtful 确认 leaves the proposal waiting
		doubt.Route, doubt.By, doubt.Outcome = m.Route, m.By, intent.OutcomeAsk
	}
	return doubt
}

func (u *Understander) transcribe(ctx context.Context, recogniser asr.Recogniser, samples []float32, steer bool) (transcript, error) {
	listener, steerable := recogniser.(asr.Listener)
	if !steerable {
		free, err := recogniser.Recognise(ctx, samples, u.hint)
		return u.judgeFree(free, samples), err
	}
	hearing, err := listener.Hear(ctx, samples, u.hint)
	if err != nil {
		return transcript{}, err
	}
	free, err := hearing.Free(ctx)
	if err != nil {
		return transcript{}, err
	}
	heard, meaning := u.judgeFree(free, samples), u.grammar.ParseHeard(free.Text)
	_, holds := meaning.Holds()
	switch {
	case meaning.Outcome == intent.OutcomeConfirm:
		return checkMood(ctx, hearing, free, heard, true)
	case heard.sure && (holds || !meaning.Acts() || !steer):
		return heard, nil
	case heard.sure && isCertain(free):
		return checkMood(ctx, hearing, free, heard, false)
	case isCertain(free) && (meaning.Why == intent.WhyIncomplete || meaning.Why == intent.WhyUnknownVehicle):
		// The answer to a question, such as 二号机, must not grow into a command.
		return transcript{text: free.Text, free: free.Text, sure: true}, nil
	case !isSettled(meaning) && !u.loses(free.Text, "停"):
		if holds, err := scoresAsHold(ctx, hearing, free, samples); err != nil || holds {
			return transcript{text: "停", free: free.Text, sure: true}, err
		}
	}
	if !steer {
		return heard, nil
	}
	steered, err := hearing.Steer(ctx, state{u.grammar.Start()}, boundsFor(free, samples, meaning.Acts()))
	return u.judgeSteered(free, steered, samples), err
}
