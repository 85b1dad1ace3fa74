package handler

import (
	"cmp"
	"math"
	"slices"
)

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
