package grammar

import (
	"slices"
	"strings"

	"voiced/internal/intent"
)

// explain says why a sentence is no command. A guess stands only if nothing shows a question or a negation.
func (m *matcher) explain(guess intent.Meaning, guessed bool, unread string) intent.Meaning {
	if m.questioned || m.anywhere("question_cue") {
		return unmatched(intent.WhyQuestion)
	}
	attempt := intent.Meaning{Route: intent.RouteCommand, By: intent.ByGrammar, Outcome: intent.OutcomeAsk, Why: intent.WhyUnmatched}
	unsupported := m.anywhere("unsupported_cue")
	cued := guessed || unsupported || m.anywhere("command_cue")
	switch {
	case !cued && !m.anywhere("name_cue"):
		attempt = unmatched(intent.WhyUnmatched)
	case m.anywhere("negation_cue"):
		attempt.Outcome, attempt.Why = intent.OutcomeNone, intent.WhyNegated
	case unsupported:
		attempt.Why = intent.WhyUnsupported
	case guessed:
		return guess
	case !cued:
		attempt.By = intent.ByNone
	}
	attempt.Words = unread
	return attempt
}

// detail adds what the patterns do not capture: how a question is put, and which vehicles a note is about.
func (m *matcher) detail(meaning intent.Meaning) intent.Meaning {
	if meaning.Query != nil {
		if meaning.Query.Aspects = m.aspects(); meaning.Query.Kind == intent.AskHandbook {
			meaning.Query.Vehicles = m.Outline(string(m.chars)).Vehicles
		}
	}
	for i, record := range meaning.Records {
		if record.Kind == intent.Note {
			meaning.Records[i].Vehicles = m.Outline(record.Text).Vehicles
		}
	}
	return meaning
}

// Aspects says how a question is put, whether or not it is understood.
func (g *Grammar) Aspects(text string) []intent.Aspect {
	return g.newMatcher(readSentence(text), false).aspects()
}

func (m *matcher) aspects() []intent.Aspect {
	return slices.DeleteFunc(intent.Aspects(), func(a intent.Aspect) bool { return !m.anywhere("aspect_" + string(a)) })
}

// Withholds reports whether text has a word that negates, questions, reports or sets a condition.
func (g *Grammar) Withholds(text string) bool {
	m := g.newMatcher(readSentence(text), true)
	return m.anywhere("withholding_cue")
}

// Outline is a sentence with one word in place of each vehicle, place and length, so that sentences compare by what they ask.
type Outline struct {
	Text             string
	Vehicles, Places []string
	// Unknown is set when it names a vehicle that the site lacks.
	Unknown bool
}

// Outline finds the site's names in a sentence, whether or not the rest is understood.
func (g *Grammar) Outline(text string) Outline {
	m, r := g.newMatcher(readSentence(text), false), &reading{site: g.site}
	var out strings.Builder
	for at := 0; at < len(m.letters); {
		word, longest := string(m.letters[at].char), match{end: at}
		for _, class := range [][2]string{{"placeholder_vehicle", "无人机"}, {"placeholder_place", "某地"}, {"placeholder_length", "十米"}} {
			for _, found := range m.from(class[0], at) {
				spansPause := slices.ContainsFunc(m.letters[at+1:found.end], func(l letter) bool { return l.paused })
				if found.end > longest.end && found.cost <= costHomophone && !spansPause {
					word, longest = class[1], found
				}
			}
		}
		if at > 0 && m.letters[at].paused {
			out.WriteString("，")
		}
		out.WriteString(word)
		for _, c := range longest.captures {
			r.apply(c)
		}
		at = max(at+1, longest.end)
	}
	r.clause.asks = intent.AskStatus // any kind gathers the names
	r.endClause()
	return Outline{out.String(), r.query.Vehicles, r.query.Places, r.objection != nil && r.objection.why == intent.WhyUnknownVehicle}
}
