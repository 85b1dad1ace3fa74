// Package understand turns text or speech into a meaning, trying the cheapest tier first. It keeps no context.
package understand

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"voiced/internal/grammar"
	"voiced/internal/intent"
	"voiced/internal/router"
	"voiced/internal/site"
)

// Understander reads the language of one site. It may be used concurrently.
type Understander struct {
	Site    *site.Site
	engines *Engines
	grammar *grammar.Grammar
	hint    string
}

// New returns an understander that uses whichever engines are loaded.
func New(s *site.Site, engines *Engines) (*Understander, error) {
	g, err := grammar.New(s)
	if err != nil {
		return nil, err
	}
	return &Understander{s, engines, g, hintFor(s)}, nil
}

// For returns an understander of another site, with the same engines.
func (u *Understander) For(s *site.Site) (*Understander, error) {
	g, err := u.grammar.For(s)
	if err != nil {
		return nil, err
	}
	return &Understander{s, u.engines, g, hintFor(s)}, nil
}

// stopwatch times the stages of one utterance.
type stopwatch struct {
	began, lap time.Time
	millis     map[string]float64
}

func startStopwatch() *stopwatch {
	now := time.Now()
	return &stopwatch{now, now, map[string]float64{}}
}

// resumeStopwatch adds later stages to those already timed.
func resumeStopwatch(millis map[string]float64) *stopwatch {
	w := startStopwatch()
	maps.Copy(w.millis, millis)
	w.began = w.began.Add(-time.Duration(millis["total"] * float64(time.Millisecond)))
	return w
}

func (w *stopwatch) finished(stage string) {
	now := time.Now()
	millis := func(since time.Time) float64 { return math.Round(now.Sub(since).Seconds()*1e6) / 1e3 }
	w.millis[stage], w.millis["total"], w.lap = millis(w.lap), millis(w.began), now
}

// Text understands typed text.
func (u *Understander) Text(ctx context.Context, text string) (intent.Meaning, error) {
	return u.read(ctx, text, u.grammar.Parse, startStopwatch())
}

func (u *Understander) read(ctx context.Context, text string, parse func(string) intent.Meaning, watch *stopwatch) (m intent.Meaning, err error) {
	text = strings.ToValidUTF8(text, "\uFFFD")
	m = parse(text)
	watch.finished("grammar")
	if m.By == intent.ByNone && u.engines.router != nil && (m.Why == intent.WhyUnmatched || m.Why == intent.WhyQuestion) {
		m, err = route(ctx, u.engines.router, u.grammar.Outline(text), m)
		if m.Query != nil {
			m.Query.Aspects = u.grammar.Aspects(text)
		}
		watch.finished("embedding")
	}
	if m.Text, m.Millis = text, watch.millis; m.Why == intent.WhyTooLong {
		m.Text = string([]rune(text)[:grammar.MaxChars]) + "…"
	}
	return m, err
}

// route places what the grammar did not take. Something that is only like a command is asked for again.
// The names in a question come from the grammar, never from the router.
func route(ctx context.Context, r *router.Router, outline grammar.Outline, m intent.Meaning) (intent.Meaning, error) {
	choice, err := r.Route(ctx, outline.Text)
	switch {
	case err != nil, choice.Route == intent.RouteNone:
		return m, err
	case choice.Route == intent.RouteCommand && m.Why == intent.WhyQuestion, choice.Route == intent.RouteChitchat && m.Route == intent.RouteCommand:
		return m, nil
	}
	m.Route, m.By, m.Confidence = choice.Route, intent.ByEmbedding, choice.Confidence
	switch {
	case choice.Route == intent.RouteCommand:
		m.Outcome = intent.OutcomeAsk
	case choice.Route == intent.RouteChitchat:
		m.Outcome, m.Why, m.Words = intent.OutcomeChat, "", ""
	case outline.Unknown:
		m.Outcome, m.Why, m.Words = intent.OutcomeAsk, intent.WhyUnknownVehicle, ""
	default:
		m.Outcome, m.Why, m.Words = intent.OutcomeQuery, "", ""
		m.Query = &intent.Query{Kind: choice.Kind, Vehicles: outline.Vehicles, Places: outline.Places}
	}
	return m, nil
}

// Warnings lists the site's names that speech cannot tell apart.
func (u *Understander) Warnings() []string {
	return slices.Concat(u.Site.Warnings, u.grammar.Warnings())
}

// IsHold asks only the grammar, which is all that ever finds a hold in text.
func (u *Understander) IsHold(text string) bool {
	_, holds := u.grammar.Parse(text).Holds()
	return holds
}

// Outline gives a sentence as the router sees it.
func (u *Understander) Outline(text string) string {
	chars := []rune(text)
	return u.grammar.Outline(string(chars[:min(len(chars), grammar.MaxChars)])).Text
}
