package handler

import (
	"voiced/internal/event"
	"voiced/internal/intent"
	"voiced/store"
)

const maxUses = 100_000

// Use is a row of store.Usage: how one utterance was understood.
type Use struct {
	Route   intent.Route   `json:"route"`
	By      intent.Tier    `json:"by"`
	Outcome intent.Outcome `json:"outcome"`
	Why     intent.Why     `json:"why,omitempty"`
	Spoken  bool           `json:"spoken,omitempty"`
	// Millis is the time that understanding took.
	Millis float64 `json:"ms"`
	// Missed is the sentence, kept only if it was meant for voiced and no local tier could place it.
	Missed string `json:"missed,omitempty"`
}

// Analytics keeps how each utterance was understood.
func Analytics(s Store) event.Handler {
	return func(e event.Event) error {
		m := e.Heard
		if m == nil || m.Text == "" {
			return nil
		}
		use := Use{Route: m.Route, By: m.By, Outcome: m.Outcome, Why: m.Why, Spoken: e.Spoken, Millis: m.Millis["total"]}
		if e.Text != "" && (m.By == intent.ByLLM || m.Why == intent.WhyUnmatched || m.Why == intent.WhyQuestion) {
			use.Missed = m.Text
		}
		return keep(s, store.Usage, e.Time, use, func(_ store.Row, newer int) bool { return newer >= maxUses })
	}
}
