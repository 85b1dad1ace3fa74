package handler

import (
	"cmp"
	"math"
	"slices"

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

// Summary is what many uses add up to.
type Summary struct {
	Turns    int            `json:"turns"`
	Routes   map[string]int `json:"routes"`
	Tiers    map[string]int `json:"tiers"`
	Outcomes map[string]int `json:"outcomes"`
	// Latency has an entry for "speech" and one for "text", if there was any.
	Latency map[string]Latency `json:"latency_ms"`
	// Missed has the commonest first.
	Missed []Miss `json:"missed"`
}

// Latency is in milliseconds.
type Latency struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
}

// Miss is a sentence that was not understood.
type Miss struct {
	Text  string `json:"text"`
	Count int    `json:"count"`
}

// Summarise adds uses up.
func Summarise(uses []Use) Summary {
	s := Summary{len(uses), map[string]int{}, map[string]int{}, map[string]int{}, map[string]Latency{}, []Miss{}}
	millis, missed := map[string][]float64{}, map[string]int{}
	for _, use := range uses {
		s.Routes[string(use.Route)]++
		s.Tiers[string(use.By)]++
		s.Outcomes[string(use.Outcome)]++
		form := map[bool]string{true: "speech", false: "text"}[use.Spoken]
		if millis[form] = append(millis[form], use.Millis); use.Missed != "" {
			missed[use.Missed]++
		}
	}
	for form, times := range millis {
		slices.Sort(times)
		at := func(share float64) float64 { return times[int(math.Ceil(share*float64(len(times))))-1] }
		s.Latency[form] = Latency{at(0.5), at(0.99)}
	}
	for text, count := range missed {
		s.Missed = append(s.Missed, Miss{text, count})
	}
	slices.SortFunc(s.Missed, func(a, b Miss) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Text, b.Text)) })
	return s
}
