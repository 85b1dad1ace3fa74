package grammar

import (
	"slices"

	"voiced/internal/intent"
)

// MayOrder is false for a sentence with any sign of a negation, question, condition, report or quotation.
func (g *Grammar) MayOrder(text string) bool {
	m := g.newMatcher(readSentence(text), true)
	return !m.questioned && !m.quoted &&
		!slices.ContainsFunc([]string{"withholding_cue", "negation_cue", "question_cue", "hearsay_cue", "unsupported_cue", "correction_word"}, m.anywhere)
}

// Quantities lists the values that a sentence gives outside its names, each as a command with that one value.
// A length, or a number with no unit, is a distance. It returns false if any is doubtful.
func (g *Grammar) Quantities(text string) (values []intent.Command, certain bool) {
	m := g.newMatcher(readSentence(text), false)
	longest := func(rule string, at int) match {
		return slices.MaxFunc(append([]match{{end: at}}, m.from(rule, at)...), func(a, b match) int { return a.end - b.end })
	}
	for at := 0; at < len(m.letters); {
		name, value := max(longest("placeholder_vehicle", at).end, longest("placeholder_place", at).end), longest("any_quantity", at)
		if value.end > name && (value.end > at+1 || m.letters[at].char != '一') { // as in 一下, it is no number
			r := m.read(value)
			if r.objection != nil {
				return nil, false
			}
			values = append(values, r.clause.Command)
		}
		at = max(at+1, name, value.end)
	}
	return values, true
}
