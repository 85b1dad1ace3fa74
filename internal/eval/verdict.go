package eval

import (
	"encoding/json"
	"math"
	"slices"

	"voiced/internal/intent"
)

// Verdict is how a case went.
type Verdict string

// The verdicts.
const (
	Right Verdict = "right"
	// AskedAgain is a miss that does nothing: the operator must repeat.
	AskedAgain Verdict = "asked_again"
	// Wrong is a command or confirmation other than the one meant.
	Wrong Verdict = "wrong"
	// NeedlessHold is a hold that was not meant, or that stops more than was meant.
	NeedlessHold Verdict = "needless_hold"
	// Misread is a question, record or the like other than the one meant.
	Misread Verdict = "misread"
)

// expectation gives what a recording of a text must match.
func expectation(m intent.Meaning) map[string]any {
	if m.Outcome == intent.OutcomeAsk || m.Outcome == intent.OutcomeNone || m.Outcome == intent.OutcomeChat {
		return map[string]any{"inert": true}
	}
	all, want := asJSON(m), map[string]any{}
	for _, key := range []string{"outcome", "commands", "query", "records", "site", "view"} {
		if value, ok := all[key]; ok {
			want[key] = value
		}
	}
	return want
}

func asJSON(m intent.Meaning) (fields map[string]any) {
	encoded, _ := json.Marshal(m) // plain values, all finite
	_ = json.Unmarshal(encoded, &fields)
	return fields
}

func judge(want map[string]any, m intent.Meaning) Verdict {
	got := asJSON(m)
	_, holds := m.Holds()
	// A command must have exactly the values wanted. Elsewhere, what is not mentioned does not matter.
	matches := contains(got, want) && (want["commands"] == nil || contains(want["commands"], got["commands"]))
	switch {
	case want["inert"] == true && !m.Acts(), matches:
		return Right
	case holds:
		return NeedlessHold
	case m.Acts():
		return Wrong
	case slices.Contains([]intent.Outcome{intent.OutcomeAsk, intent.OutcomeNone, intent.OutcomeChat}, m.Outcome):
		return AskedAgain
	}
	return Misread
}

func contains(whole, part any) bool {
	switch part := part.(type) {
	case map[string]any:
		fields, ok := whole.(map[string]any)
		for key, value := range part {
			ok = ok && contains(fields[key], value)
		}
		return ok
	case []any:
		list, ok := whole.([]any)
		return ok && slices.EqualFunc(list, part, contains)
	case float64:
		number, ok := whole.(float64)
		return ok && math.Abs(number-part) <= 1e-5 // coordinates are given to about a metre
	default:
		return whole == part
	}
}
