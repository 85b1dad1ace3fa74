package understand

import (
	"context"
	"fmt"
	"strings"

	"voiced/internal/asr"
	"voiced/internal/intent"
	"voiced/internal/numeral"
	"voiced/internal/pinyin"
	"voiced/internal/site"
)

const (
	maxHintChars = 70
	// confirmFloor is the least log-probability of a reading that confirms.
	confirmFloor = -4
	// A hold needs this log-probability, and may trail the free reading by this much.
	holdFloor, holdGap = -4.5, 1.5
)

// hintFor writes sample orders with the site's names, which steers spelling and script.
// It must hold nothing that sounds like a confirmation.
func hintFor(s *site.Site) string {
	hint := fmt.Sprintf("%s号机起飞。返航。降落。向北飞五十米。停。派无人机去", numeral.Spell(float64(s.Vehicles[0].Number)))
	var names []string
	for _, vehicle := range s.Vehicles {
		names = append(names, vehicle.Aliases...)
	}
	for _, place := range s.Places {
		names = append(names, place.Name)
	}
	for _, name := range names {
		if len([]rune(hint+name)) < maxHintChars && pinyin.Resemblance("确", name) == 0 {
			hint += name + "、"
		}
	}
	return strings.TrimSuffix(hint, "、") + "。"
}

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

func (u *Understander) hear(ctx context.Context, samples []float32, watch *stopwatch) (intent.Meaning, error) {
	if samples == nil {
		return u.read(ctx, "", u.grammar.ParseHeard, watch)
	}
	if u.engines.recogniser == nil {
		return intent.Meaning{}, u.engines.deaf
	}
	reading, err := u.transcribe(ctx, samples)
	if err != nil {
		return intent.Meaning{}, fmt.Errorf("recognise speech: %w", err)
	}
	watch.finished("asr")
	m, err := u.read(ctx, reading.Text, u.grammar.ParseHeard, watch)
	if m.Outcome == intent.OutcomeConfirm && reading.LogProb < confirmFloor {
		m.Route, m.By, m.Outcome, m.Why = intent.RouteNone, intent.ByNone, intent.OutcomeNone, intent.WhyUnmatched
	}
	return m, err
}

// transcribe gives the free reading, unless that means nothing and a hold is nearly as likely: a lone 停 is often misspelt.
func (u *Understander) transcribe(ctx context.Context, samples []float32) (asr.Reading, error) {
	listener, scores := u.engines.recogniser.(asr.Listener)
	if !scores {
		return u.engines.recogniser.Recognise(ctx, samples, u.hint)
	}
	hearing, err := listener.Hear(ctx, samples, u.hint)
	if err != nil {
		return asr.Reading{}, err
	}
	free, err := hearing.Free(ctx)
	if err != nil || u.grammar.ParseHeard(free.Text).By == intent.ByGrammar {
		return free, err
	}
	hold, err := hearing.Score(ctx, []string{"停", "听", "停止", "停下", "快停", "悬停", "急停", "别动", "紧急停止"})
	if hold >= holdFloor && hold >= free.LogProb-holdGap {
		return asr.Reading{Text: "停", LogProb: hold}, err
	}
	return free, err
}
